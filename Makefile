# `make` builds into target/dist. The other targets are listed in docs/building.md.

PROFILE ?= release
VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
HOST := $(shell rustc -vV | sed -n 's/^host: //p')
PLATFORMS := aarch64-unknown-linux-gnu armv7-unknown-linux-gnueabihf x86_64-pc-windows-gnu
CHECKED_PLATFORMS := aarch64-linux-android aarch64-apple-darwin

ifdef TARGET
  BUILD := scripts/cross.sh build $(TARGET)
  BUILT := target/$(TARGET)/$(PROFILE)
  DIST := target/$(TARGET)/dist
else
  BUILD := cargo build
  BUILT := target/$(PROFILE)
  DIST := target/dist
endif

ifneq ($(findstring windows,$(or $(TARGET),$(HOST))),)
  SUFFIX := dll
  EXE := .exe
else ifneq ($(findstring apple,$(or $(TARGET),$(HOST))),)
  PREFIX_LIB := lib
  SUFFIX := dylib
else
  PREFIX_LIB := lib
  SUFFIX := so
endif

CORE := $(DIST)/quartet_libretro.$(SUFFIX)
COMMAND := quartet$(EXE)
INFO := $(DIST)/quartet_libretro.info

# test_roms/pc/NAME.EXT.asm becomes NAME.EXT.
PC_ROMS := $(patsubst %.asm,$(DIST)/%,$(wildcard test_roms/pc/*.*.asm))

.PHONY: all core run test test-programs unit-tests lint bench install package platforms clean

all: core $(INFO) $(PC_ROMS)

# The copy goes by a new name, since a running RetroArch has the old file mapped.
core:
	@mkdir -p $(DIST)
	$(BUILD) --locked --profile $(PROFILE)
	cp $(BUILT)/$(PREFIX_LIB)quartet_libretro.$(SUFFIX) $(CORE).new && mv $(CORE).new $(CORE)
	cp $(BUILT)/$(COMMAND) $(DIST)/$(COMMAND).new && mv $(DIST)/$(COMMAND).new $(DIST)/$(COMMAND)
	cp -R $(BUILT)/test_roms $(DIST)

$(INFO): info/quartet_libretro.info
	@mkdir -p $(@D)
	cp $< $@

$(DIST)/test_roms/pc/%: test_roms/pc/%.asm $(wildcard test_roms/pc/*.inc)
	@scripts/need.sh nasm
	@mkdir -p $(@D)
	nasm -f bin -i test_roms/pc/ -o $@ $<

run:
	@scripts/need.sh cc retroarch
	@$(MAKE) --no-print-directory all
	scripts/run.sh $(CORE) "$${CONTENT:-$(DIST)/test_roms/msx/game.rom}"

# The unit tests are built and run beside the core, much of whose compilation is on one thread.
test:
	@scripts/need.sh cc nasm cc65 sdcc retroarch Xvfb xdotool
	@$(MAKE) --no-print-directory -j2 all unit-tests
	cargo test --locked --test built

test-programs:
	cargo test --locked --lib --test built --no-run

unit-tests: test-programs
	cargo test --locked --lib

lint:
	cargo fmt --check
	cargo check --locked
	cargo clippy --locked --all-targets -- -D warnings

bench: all
	cargo bench --locked --profile dev --bench bench

install: all
	scripts/install.sh $(DIST)

# This platform's package is linked like the others, so that it runs on older systems too.
ifdef TARGET
package: all
	scripts/package.sh $(DIST) quartet-$(VERSION) $(TARGET)
else
package:
	$(MAKE) --no-print-directory package TARGET=$(HOST)
endif

platforms:
	for target in $(HOST) $(PLATFORMS); do $(MAKE) --no-print-directory package TARGET=$$target || exit; done
	scripts/platforms.sh $(HOST) $(PLATFORMS)
	for target in $(CHECKED_PLATFORMS); do scripts/cross.sh check $$target --locked || exit; done

clean:
	cargo clean
