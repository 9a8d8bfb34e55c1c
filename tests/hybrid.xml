<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
 <object type="Machine" os_index="0" allowed_cpuset="0x7" allowed_nodeset="0x1" cpuset="0x7" complete_cpuset="0x7" nodeset="0x1" complete_nodeset="0x1">
  <object type="NUMANode" os_index="0" local_memory="8589934592" cpuset="0x7" complete_cpuset="0x7" nodeset="0x1" complete_nodeset="0x1"/>
  <object type="Package" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1">
   <object type="L2Cache" cache_size="2097152" depth="2" cache_type="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1">
    <object type="Core" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"><object type="PU" os_index="0" cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"/></object>
   </object>
  </object>
  <object type="Package" os_index="1" cpuset="0x6" complete_cpuset="0x6" nodeset="0x1" complete_nodeset="0x1">
   <object type="L2Cache" cache_size="1048576" depth="2" cache_type="0" cpuset="0x6" complete_cpuset="0x6" nodeset="0x1" complete_nodeset="0x1">
    <object type="Core" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x1" complete_nodeset="0x1"><object type="PU" os_index="1" cpuset="0x2" complete_cpuset="0x2" nodeset="0x1" complete_nodeset="0x1"/></object>
    <object type="Core" os_index="2" cpuset="0x4" complete_cpuset="0x4" nodeset="0x1" complete_nodeset="0x1"><object type="PU" os_index="2" cpuset="0x4" complete_cpuset="0x4" nodeset="0x1" complete_nodeset="0x1"/></object>
   </object>
   <object type="Bridge" bridge_type="0-1" depth="0" bridge_pci="0000:[81-81]">
    <object type="PCIDev" pci_busid="0000:81:00.0" pci_type="0302 [10de:2330] [10de:16c1] a1"/>
   </object>
  </object>
 </object>
 <cpukind cpuset="0x1" forced_efficiency="1"/>
 <cpukind cpuset="0x6" forced_efficiency="0"/>
</topology>
