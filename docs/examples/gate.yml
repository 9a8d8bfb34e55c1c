name: Performance
on: pull_request

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          path: new
      - uses: actions/checkout@v4
        with:
          path: base
          ref: ${{ github.event.pull_request.base.sha }}
      - name: Build both
        run: |
          sudo apt-get update
          sudo apt-get install -y cmake ocl-icd-opencl-dev libhwloc-dev libjansson-dev pocl-opencl-icd
          for side in base new; do
            cmake -S "$side" -B "$side/build" -DPRIMTUNE_PEERS=OFF -DPRIMTUNE_TESTS=OFF
            cmake --build "$side/build" --parallel
          done
      - name: Measure them in turns
        run: |
          new/build/primtune compare --paired \
            'base/build/primtune bench ci -o base.json' \
            'new/build/primtune bench ci -o new.json' -o junit.xml
      - name: Summarise
        if: ${{ !cancelled() }}
        run: |
          new/build/primtune compare base.json new.json --format markdown >> "$GITHUB_STEP_SUMMARY" || true
          new/build/primtune report base.json new.json -o report.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: primtune
          path: |
            base.json
            new.json
            junit.xml
            report.html
