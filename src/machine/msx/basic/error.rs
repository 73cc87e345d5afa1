//! MSX-BASIC's error numbers and messages.

use crate::basic::Error;
use crate::media::fat;

pub const OVERFLOW: Error = Error::Code(6);
pub const SUBSCRIPT_OUT_OF_RANGE: Error = Error::Code(9);
pub const REDIMENSIONED_ARRAY: Error = Error::Code(10);
pub const DIVISION_BY_ZERO: Error = Error::Code(11);
pub const OUT_OF_STRING_SPACE: Error = Error::Code(14);
pub const CANNOT_CONTINUE: Error = Error::Code(17);
pub const DEVICE_IO: Error = Error::Code(19);
pub const VERIFY: Error = Error::Code(20);
pub const NO_RESUME: Error = Error::Code(21);
pub const MISSING_OPERAND: Error = Error::Code(24);
pub const LINE_BUFFER_OVERFLOW: Error = Error::Code(25);
pub const FIELD_OVERFLOW: Error = Error::Code(50);
pub const INTERNAL_ERROR: Error = Error::Code(51);
pub const BAD_FILE_NUMBER: Error = Error::Code(52);
pub const FILE_NOT_FOUND: Error = Error::Code(53);
pub const FILE_ALREADY_OPEN: Error = Error::Code(54);
pub const INPUT_PAST_END: Error = Error::Code(55);
pub const BAD_FILE_NAME: Error = Error::Code(56);
pub const DIRECT_STATEMENT_IN_FILE: Error = Error::Code(57);
pub const SEQUENTIAL_ONLY: Error = Error::Code(58);
pub const FILE_NOT_OPEN: Error = Error::Code(59);
pub const BAD_FAT: Error = Error::Code(60);
pub const BAD_FILE_MODE: Error = Error::Code(61);
pub const BAD_DRIVE_NAME: Error = Error::Code(62);
pub const FILE_STILL_OPEN: Error = Error::Code(64);
pub const FILE_ALREADY_EXISTS: Error = Error::Code(65);
pub const DISK_FULL: Error = Error::Code(66);
pub const TOO_MANY_FILES: Error = Error::Code(67);
pub const DISK_IO: Error = Error::Code(69);
pub const DISK_OFFLINE: Error = Error::Code(70);
pub const FILE_WRITE_PROTECTED: Error = Error::Code(72);
pub const FOLDER_EXISTS: Error = Error::Code(73);
pub const FOLDER_NOT_FOUND: Error = Error::Code(74);
pub const RAM_DISK_EXISTS: Error = Error::Code(75);

/// From error 1, then from 50. Those from 60 come with the disk drive, and those from 72 with MSX-DOS 2.
const MESSAGES: [&str; 2] = [
    "NEXT without FOR|Syntax error|RETURN without GOSUB|Out of DATA|Illegal function call|Overflow|Out of memory|\
     Undefined line number|Subscript out of range|Redimensioned array|Division by zero|Illegal direct|Type mismatch|\
     Out of string space|String too long|String formula too complex|Can't CONTINUE|Undefined user function|\
     Device I/O error|Verify error|No RESUME|RESUME without error|Unprintable error|Missing operand|\
     Line buffer overflow",
    "FIELD overflow|Internal error|Bad file number|File not found|File already open|Input past end|Bad file name|\
     Direct statement in file|Sequential I/O only|File not OPEN|Bad FAT|Bad file mode|Bad drive name|\
     Bad sector number|File still open|File already exists|Disk full|Too many files|Disk write protected|\
     Disk I/O error|Disk offline|Rename across disk|File write protected|Directory already exists|\
     Directory not found|RAM disk already exists",
];

pub fn message(number: u8, has_drive: bool, has_dos_2: bool) -> &'static str {
    let found = match number {
        1..50 => MESSAGES[0].split('|').nth(usize::from(number - 1)),
        60.. if !has_drive => None,
        72.. if !has_dos_2 => None,
        50.. => MESSAGES[1].split('|').nth(usize::from(number - 50)),
        _ => None,
    };
    found.unwrap_or("Unprintable error")
}

pub fn of_disk(error: fat::Error) -> Error {
    match error {
        fat::Error::DiskFull => DISK_FULL,
        fat::Error::FolderFull => TOO_MANY_FILES,
        fat::Error::BadChain => BAD_FAT,
    }
}
