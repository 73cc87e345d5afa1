use proptest::prelude::*;

use super::*;
use crate::machine::plus4::drive::{CLOSE, DATA, OPEN};
use crate::machine::plus4::tests::{disk, run, start};
use crate::media::Medium;
use crate::media::cbm::disk::{Place, SECTOR_SIZE};
use crate::media::cbm::g64;
use crate::media::pool::Pool;
use crate::testkit::{self, Home, Player, test_rom};

const D64: Format = Format::D64 { tracks: 35 };

/// The same disk as its bits.
fn g64_of(image: &[u8]) -> Vec<u8> {
    let disk = Disk { format: D64, image, id: 0, pool: &mut Pool::default() };
    let mut file = [g64::SIGNATURE, &[0, g64::HALF_TRACKS, 0xF8, 0x1E], &[0; 8 * 84]].concat();
    for half_track in (0..70).step_by(2) {
        // Three bits on, so that nothing lies on a byte boundary.
        let track = disk.track(half_track);
        let shifted = (0..track.len()).map(|at| track[at] << 3 | track[(at + 1) % track.len()] >> 5);
        let offset = file.len() as u32;
        file[12 + 4 * usize::from(half_track)..][..4].copy_from_slice(&offset.to_le_bytes());
        file.extend((track.len() as u16).to_le_bytes().into_iter().chain(shifted));
    }
    file
}

/// A drive without a computer.
struct Rig {
    unit: Unit,
    dos: Drive,
    addressed: bool,
    shelf: Shelf,
    report: Report,
    choice: DriveChoice,
}

impl Rig {
    fn new(image: Vec<u8>, choice: DriveChoice) -> Self {
        let mut shelf = Shelf::default();
        shelf.pool = Pool::new(1 << 20);
        shelf.add(Medium::new(Kind::Disk, "d64", "disk", image));
        shelf.insert(0);
        Self {
            unit: Unit::new(Default::default()),
            dos: Drive::default(),
            addressed: false,
            shelf,
            report: Report::default(),
            choice,
        }
    }

    fn drive(&mut self) -> Connected<'_> {
        let slot = Slot { shelf: &mut self.shelf, blank: None, report: &mut self.report };
        let (unit, dos, addressed) = (&mut self.unit, &mut self.dos, &mut self.addressed);
        Connected { unit, dos, addressed, slot, choice: self.choice, period: 1 << 40 }
    }

    fn tell(&mut self, secondary: u8, bytes: &[u8]) -> bool {
        let mut drive = self.drive();
        let heard = drive.address(8, false) && drive.secondary(secondary) && bytes.iter().all(|&byte| drive.send(byte));
        drive.release(false);
        heard
    }

    fn hear(&mut self, channel: u8) -> Vec<u8> {
        let (mut drive, mut bytes) = (self.drive(), Vec::new());
        assert!(drive.address(8, true) && drive.secondary(DATA | channel));
        while let Some((byte, last)) = drive.receive() {
            bytes.push(byte);
            if last {
                break;
            }
        }
        drive.release(true);
        bytes
    }

    fn memory(&mut self, action: u8, address: u16, rest: &[u8]) -> bool {
        self.tell(DATA | 15, &[&[b'M', b'-', action][..], &address.to_le_bytes(), rest].concat())
    }

    fn write(&mut self, address: u16, bytes: &[u8]) {
        for (index, piece) in bytes.chunks(32).enumerate() {
            self.memory(b'W', address + 32 * index as u16, &[&[piece.len() as u8], piece].concat());
        }
    }

    fn read(&mut self, address: u16, count: u8) -> Vec<u8> {
        self.memory(b'R', address, &[count]);
        self.hear(15)
    }

    fn sector(&mut self, track: u8, sector: u8) -> [u8; SECTOR_SIZE] {
        self.drive().slot.into_disk().unwrap().read(Place::new(track, sector)).unwrap()
    }
}

fn each_model() -> [Rig; 3] {
    [(D64, DriveChoice::Serial), (D64, DriveChoice::Parallel), (Format::D81, DriveChoice::Serial)]
        .map(|(format, choice)| Rig::new(disk(format, b"\x01\x10FILE"), choice))
}

#[test]
fn each_drive_says_what_it_is() {
    for (mut rig, (first_byte, name)) in each_model().into_iter().zip([(0x97, "1541"), (0xBE, "TDISK"), (0xC0, "1581")])
    {
        assert_eq!(rig.read(0xC000, 1), [first_byte]);
        rig.tell(DATA | 15, b"UI");
        assert!(String::from_utf8(rig.hear(15)).unwrap().ends_with(&format!(" {name},00,00\r")));
        assert!(!rig.unit.is_awake());
    }
}

#[test]
fn jobs_read_and_write_and_the_drive_goes_back_to_sleep() {
    for mut rig in each_model() {
        rig.tell(DATA | 15, b"I");
        let firmware = rig.unit.model().firmware();
        let mut job = |code, place: [u8; 2]| {
            rig.write(firmware.headers + 2, &place);
            rig.write(firmware.jobs + 1, &[code]);
            assert!(rig.unit.is_awake());
            rig.read(firmware.jobs + 1, 1)[0]
        };
        assert!(job(0x80, [1, 0]) < 2 && job(0x90, [2, 3]) < 2);
        assert_eq!(job(0x80, [1, 60]), 2);
        assert_eq!(&rig.read(0x0404, 4), b"FILE");
        assert_eq!(rig.sector(2, 3), rig.sector(1, 0));
        assert!(!rig.unit.is_awake());
    }
}

#[test]
fn the_firmware_speaks_both_bus_protocols() {
    for mut rig in each_model() {
        rig.tell(DATA | 15, b"I");
        let mut tell = |secondary, bytes: &[u8]| {
            let mut drive = rig.drive();
            drive.wake();
            assert!(drive.send_command(wire::LISTEN | 8) && drive.send_secondary(secondary));
            assert!(bytes.iter().all(|&byte| drive.send_data(byte)));
            drive.send_release(wire::UNLISTEN);
        };
        let all: Vec<u8> = (0..=255).collect();
        for (secondary, bytes) in [(OPEN | 1, &b"NEW"[..]), (DATA | 1, &all), (CLOSE | 1, b""), (OPEN, b"NEW")] {
            tell(secondary, bytes);
        }
        let mut drive = rig.drive();
        drive.wake();
        assert!(drive.send_command(wire::TALK | 8) && drive.send_secondary(DATA));
        for byte in all {
            assert_eq!(drive.receive_data(), Some((byte, byte == 255)));
        }
    }
}

#[test]
fn a_block_buffer_is_the_drives_memory() {
    let mut rig = Rig::new(disk(D64, b"\x01\x10FILE"), DriveChoice::Automatic);
    rig.tell(OPEN | 2, b"#2");
    // LDA #42 : STA $0600 : RTS
    rig.write(0x0500, b"\xA9\x2A\x8D\x00\x06\x60");
    for command in ["U2 2 0 5 5", "U1 2 0 1 0"] {
        rig.tell(DATA | 15, command.as_bytes());
    }
    assert_eq!(rig.read(0x0504, 4), b"FILE");
    rig.tell(DATA | 15, b"B-E 2 0 5 5");
    assert_eq!(rig.read(0x0600, 1), [42]);
}

#[test]
fn what_the_head_writes_is_kept_in_either_kind_of_image() {
    // Codes the buffer, waits out the header's gap, and writes a sync mark and the block.
    let prepare = b"\xA9\x06\x85\x31\x20\xE9\xF5\x85\x3A\x20\x8F\xF7\x20\x10\xF5\xA2\x09\x50\xFE\xB8\xCA\xD0\xFA";
    let sync = b"\xA9\xCE\x8D\x0C\x1C\xA9\xFF\x8D\x03\x1C\x8D\x01\x1C\xA2\x05\xB8\x50\xFE\xB8\xCA\xD0\xFA";
    let overflow = b"\xA0\xBB\xB9\x00\x01\x50\xFE\xB8\x8D\x01\x1C\xC8\xD0\xF4";
    let buffer = b"\xB1\x30\x50\xFE\xB8\x8D\x01\x1C\xC8\xD0\xF5\x50\xFE\x20\x00\xFE\x4C\x18\xF4";
    let sectors = Disk::blank(D64, b"DISK");
    for image in [g64_of(&sectors), sectors] {
        let mut rig = Rig::new(image, DriveChoice::Automatic);
        let pattern: [u8; SECTOR_SIZE] = std::array::from_fn(|index| (index * 7) as u8);
        rig.write(0x0600, &pattern);
        rig.write(0x0300, &[&prepare[..], sync, overflow, buffer].concat());
        rig.write(0x0006, &[26, 9]);
        rig.write(0x0000, &[0xE0]);
        rig.drive().wait(500_000, |drive| !drive.unit.is_awake());
        assert_eq!(rig.read(0x0000, 1), [1]);
        assert_eq!((rig.sector(26, 9), rig.sector(26, 10)), (pattern, [0; SECTOR_SIZE]));
    }
}

#[test]
fn a_drive_that_has_hung_or_jammed_is_not_present() {
    for code in [&b"\x78\x4C\x01\x05"[..], b"\x02"] {
        let mut rig = Rig::new(Disk::blank(D64, b"DISK"), DriveChoice::Automatic);
        rig.write(0x0500, code);
        rig.memory(b'E', 0x0500, &[]);
        assert!(!rig.tell(DATA | 15, b"I"));
        let before = rig.unit.cpu.now;
        assert!(!rig.tell(DATA | 15, b"I"));
        assert!(rig.unit.cpu.now - before < 200_000);
    }
}

proptest! {
    #![proptest_config(testkit::seeded(48))]

    #[test]
    fn wild_code_stays_in_the_drive(code in prop::collection::vec(any::<u8>(), 256), entry in 0xC000..=0xFFFF_u16) {
        for mut rig in each_model() {
            let code: Vec<u8> = code.iter().map(|&byte| if byte & 15 == 2 { 0x8D } else { byte }).collect();
            for start in [entry, 0x0500] {
                rig.unit.caller.end_frame();
                if rig.drive().comes_to_rest() {
                    rig.write(0x0500, &code);
                    rig.memory(b'E', start, &[]);
                }
                let before = rig.unit.cpu.now;
                rig.drive().wait(30_000, |_| false);
                prop_assert!(rig.unit.cpu.now - before < 70_000);
            }
        }
    }
}

fn named_disk(name: &[u8]) -> Vec<u8> {
    let mut image = disk(D64, b"\0\0");
    let mut pool = Pool::new(1 << 16);
    let mut on_it = Some(Disk { format: D64, image: &image, id: 0, pool: &mut pool });
    let mut dos = Drive::default();
    let format = [b"N:", name].concat();
    for (secondary, bytes) in
        [(DATA | 15, &format[..]), (OPEN | 1, b"LOADER"), (DATA | 1, test_rom("plus4/loader.prg")), (CLOSE | 1, b"")]
    {
        fn again<'a>(disk: &'a mut Option<Disk>) -> Option<Disk<'a>> {
            disk.as_mut().map(|disk| Disk { format: disk.format, image: disk.image, id: disk.id, pool: disk.pool })
        }
        dos.select(secondary, again(&mut on_it));
        bytes.iter().for_each(|&byte| dos.receive(byte, again(&mut on_it)));
        dos.release(again(&mut on_it));
    }
    pool.patch(0, 0, &mut image);
    image
}

#[test]
fn a_fast_loader_reads_the_surface_and_replays_from_any_frame() {
    let image = named_disk(b"SURFACE");
    for (name, bytes) in [("a.g64", g64_of(&image)), ("a.d64", image)] {
        let mut player = Player::start(name, &bytes, &[]);
        player.run_until_logged("console: SURFACE", 100);
        for frames in [1, 3, 5] {
            player.run(frames).assert_replays_in(&mut Player::start(name, &bytes, &[]), 20);
        }
        testkit::assert_survives_forged_states(&mut player);
    }
}

#[test]
fn disks_swap_under_a_loader_and_the_frontend_is_asked_to_hurry() {
    let home = Home::new().with("games/1.d64", named_disk(b"FIRST")).with("games/2.d64", named_disk(b"SECOND"));
    let mut player = home.with("games/a.m3u", "1.d64\n2.d64\n").load("a.m3u", &[]).unwrap();
    player.run_until_logged("console: FIRST", 100);
    assert!(player.run(40).session.outbox.hurry.wanted);
    player.session.set_tray_open(true);
    player.session.select_medium(1);
    player.session.set_tray_open(false);
    player.run_until_logged("console: SECOND", 200);
    let mut unhurried = Player::start("a.d64", named_disk(b"A"), &[("quartet_fast_forward", "disabled")]);
    assert!(!unhurried.run(80).session.outbox.hurry.wanted);
}

#[test]
fn damaged_g64_images_are_refused_or_give_the_drives_errors() {
    let image = g64_of(&named_disk(b"A"));
    assert!(Player::refusal("a.g64", &image[..100_000]).contains("cut short or garbled at track 13"));
    testkit::assert_survives_damage("a.g64", &image, 30);
}

#[test]
fn a_probe_of_the_parallel_port_finds_a_1551_until_the_drive_has_been_asked_its_name() {
    let probe = "POKE 65264,85:PRINT PEEK(65264)=85:POKE 65264,0";
    let ask = "OPEN 1,8,15,\"UI\":CLOSE 1:PRINT MID$(DS$,17,4)";
    assert_eq!(run(&format!("10 {probe}\n20 {ask}")), ["-1", "TDIS"]);
    assert_eq!(run(&format!("10 {ask}\n20 {probe}")), ["1541", " 0"]);
    start(&format!("10 {ask}"), &[("quartet_plus4_drive", "1551")]).run_until_logged("console: TDIS", 50);
}
