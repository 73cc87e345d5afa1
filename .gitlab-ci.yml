# For libretro's buildbot, whose templates bring the tools and set TARGET_ARCH.

include:
  - project: libretro-infrastructure/ci-templates
    file: /rust-linux-x64.yml
  - project: libretro-infrastructure/ci-templates
    file: /rust-windows-x64.yml

stages:
  - build-prepare
  - build-shared
  - build-static

.quartet:
  variables:
    CORENAME: quartet
  script:
    - cargo build --locked --release --lib --target "$TARGET_ARCH"

libretro-build-linux-x64:
  extends: [.libretro-rust-linux-x64-default, .quartet]
  after_script:
    - mv "target/$TARGET_ARCH/release/libquartet_libretro.so" quartet_libretro.so

libretro-build-windows-x64:
  extends: [.libretro-rust-windows-x64-default, .quartet]
  after_script:
    - mv "target/$TARGET_ARCH/release/quartet_libretro.dll" quartet_libretro.dll
