use super::*;
use crate::media::pool::Pool;

struct Rig {
    drive: Drive,
    format: Format,
    image: Vec<u8>,
    pool: Pool,
}

impl Rig {
    fn new(format: Format) -> Self {
        Self { drive: Drive::default(), format, image: Disk::blank(format, b"TEST"), pool: Pool::new(1 << 20) }
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut Drive, Option<Disk>) -> T) -> T {
        work(&mut self.drive, Some(Disk { format: self.format, image: &self.image, id: 0, pool: &mut self.pool }))
    }

    fn tell(&mut self, secondary: u8, bytes: &[u8]) {
        self.with(|drive, disk| drive.select(secondary, disk));
        bytes.iter().for_each(|&byte| self.with(|drive, disk| drive.receive(byte, disk)));
        self.with(Drive::release);
    }

    fn hear(&mut self, channel: u8) -> Vec<u8> {
        self.with(|drive, disk| drive.select(DATA | channel, disk));
        let mut bytes = Vec::new();
        while let Some((byte, last)) = self.with(|drive, disk| drive.send(disk.as_ref())) {
            bytes.push(byte);
            if last {
                break;
            }
        }
        bytes
    }

    fn status(&mut self) -> String {
        String::from_utf8(self.hear(15)).unwrap().trim_end().into()
    }

    fn command(&mut self, text: &str) -> String {
        self.tell(DATA | 15, text.as_bytes());
        self.status()
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> String {
        self.tell(OPEN | 2, name.as_bytes());
        self.tell(DATA | 2, bytes);
        self.tell(CLOSE | 2, &[]);
        self.status()
    }

    fn read(&mut self, name: &str) -> Vec<u8> {
        self.tell(OPEN | 3, name.as_bytes());
        self.hear(3)
    }

    fn free(&mut self) -> u16 {
        self.with(|_, disk| disk.unwrap().free_blocks())
    }
}

const D64: Format = Format::D64 { tracks: 35 };
const OK: &str = "00, OK,00,00";

#[test]
fn files_of_any_length_come_back_from_each_format() {
    for format in [D64, Format::D71, Format::D81] {
        let mut rig = Rig::new(format);
        let free = rig.free();
        for length in [1, 253, 254, 255, 508, 5000, 7, 8, 9, 10] {
            let bytes: Vec<u8> = (0..length).map(|n| (n * 7) as u8).collect();
            assert_eq!(rig.write(&format!("0:F{length},S,W"), &bytes), OK);
            assert_eq!(rig.read(&format!("F{length}")), bytes);
        }
        assert_eq!(free - rig.free(), 31);
        assert_eq!((rig.command("V"), free - rig.free()), (OK.into(), 31));
        assert_eq!((rig.command("S:F*"), rig.free()), ("01, FILES SCRATCHED,10,00".into(), free));
    }
}

#[test]
fn files_are_replaced_extended_copied_and_renamed() {
    let mut rig = Rig::new(D64);
    rig.write("A,S,W", b"OLD");
    assert_eq!(rig.write("A,S,W", b"X"), "63,FILE EXISTS,00,00");
    assert_eq!([rig.write("@:A,S,W", b"NEW"), rig.write("A,A", b"ER")], [OK; 2]);
    assert_eq!([rig.command("C:B=A,A"), rig.command("R0:C=0:B")], [OK; 2]);
    assert_eq!((rig.read("C"), rig.free()), (b"NEWERNEWER".to_vec(), 662));
    assert_eq!((rig.read("B"), rig.status()), (vec![], "62, FILE NOT FOUND,00,00".into()));
    assert_eq!((rig.read("C,P"), rig.status()), (vec![], "64,FILE TYPE MISMATCH,00,00".into()));
}

#[test]
fn a_replacement_that_does_not_fit_leaves_the_old_file() {
    let mut rig = Rig::new(D64);
    rig.write("A,S,W", b"KEEP");
    assert_eq!(rig.write("@:A,S,W", &[1; 170_000]), "72,DISK FULL,00,00");
    assert_eq!((rig.read("A"), rig.free()), (b"KEEP".to_vec(), 663));
}

#[test]
fn the_directory_is_a_basic_program() {
    let mut rig = Rig::new(D64);
    rig.write("ONE,P,W", &[0; 3000]);
    rig.write("TWO,S,W", b"2");
    rig.tell(OPEN, b"$:O*");
    let listing = rig.hear(0);
    let lines: Vec<_> = crate::media::cbm::program::Program::parse(&listing).unwrap().lines().collect();
    let expected = [
        (0, &b"\x12\"TEST            \" Q4 2A"[..]),
        (12, b"  \"ONE\"              PRG   "),
        (651, b"BLOCKS FREE.             "),
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_looping_file_ends_with_the_drives_error() {
    let mut rig = Rig::new(D64);
    rig.write("LOOP,S,W", &[0; 300]);
    rig.tell(OPEN | 5, b"#");
    assert_eq!(rig.command("U1 5 0 17 1"), OK);
    rig.tell(DATA | 5, &[17, 0]);
    assert_eq!(rig.command("U2:5,0,17,1"), OK);
    assert_eq!(rig.read("LOOP").len(), 683 * 254);
    assert!(rig.status().starts_with("66,"));
    assert_eq!(rig.command("S:LOOP"), "01, FILES SCRATCHED,01,00");
}

#[test]
fn memory_commands_are_left_to_the_unit() {
    let mut rig = Rig::new(D64);
    let mut request = |text| {
        assert_eq!(rig.command(text), OK);
        rig.drive.request.take().unwrap()
    };
    assert_eq!(request("M-W\0\x05\x01\x60\r"), Request::Write { address: 0x500, bytes: vec![0x60] });
    assert_eq!(request("M-R\x10\x05\r"), Request::Read { address: 0x510, count: 1 });
    assert_eq!(request("M-R\x10\x05\r\r"), Request::Read { address: 0x510, count: 13 });
    assert_eq!(request("M-E\x05\x02and code"), Request::Execute(0x205));
    assert_eq!(request("UD"), Request::ExecuteUser(1));
}
