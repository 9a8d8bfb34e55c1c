/* The part of the public interface that needs no OpenCL. Programs include primtune.h. */
#ifndef PT_PRIMTUNE_TYPES_H
#define PT_PRIMTUNE_TYPES_H

typedef enum pt_status {
    PT_OK,
    PT_INVALID,      /* a bad argument, option or file */
    PT_REFUSED,      /* a valid request that is past a limit of the variant or the device */
    PT_BUILD_FAILED, /* the message holds the compiler's log */
    PT_DEVICE_ERROR, /* an OpenCL call failed */
    PT_NO_MEMORY,    /* on the host */
} pt_status;

typedef enum pt_type {
    PT_NO_TYPE,
    PT_I8,
    PT_U8,
    PT_I16,
    PT_U16,
    PT_I32,
    PT_U32,
    PT_I64,
    PT_U64,
    PT_F32,
    PT_F64,
} pt_type;

typedef enum pt_op {
    PT_ADD,
    PT_MUL,
    PT_MIN,
    PT_MAX,
    PT_AND,
    PT_OR,
    PT_XOR,
    PT_FIRST,
    PT_LAST,
} pt_op;

#endif
