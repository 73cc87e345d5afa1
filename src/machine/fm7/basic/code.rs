//! F-BASIC's errors: their numbers and their words.

use crate::basic::Error;
use crate::media::fm7::file_system::Fault;

pub const OVERFLOW: Error = Error::Code(6);
pub const BAD_SUBSCRIPT: Error = Error::Code(9);
pub const DUPLICATE_DEFINITION: Error = Error::Code(10);
pub const DIVISION_BY_ZERO: Error = Error::Code(11);
pub const OUT_OF_STRING_SPACE: Error = Error::Code(14);
pub const CANNOT_CONTINUE: Error = Error::Code(17);
pub const NO_RESUME: Error = Error::Code(19);
pub const MISSING_OPERAND: Error = Error::Code(22);
pub const WHILE_WITHOUT_WEND: Error = Error::Code(24);
pub const WEND_WITHOUT_WHILE: Error = Error::Code(25);
pub const BAD_FILE_NUMBER: Error = Error::Code(50);
pub const BAD_FILE_MODE: Error = Error::Code(51);
pub const FILE_ALREADY_OPEN: Error = Error::Code(52);
pub const DEVICE_ERROR: Error = Error::Code(53);
pub const INPUT_PAST_END: Error = Error::Code(54);
pub const BAD_DESCRIPTOR: Error = Error::Code(55);
pub const DIRECT_STATEMENT_IN_FILE: Error = Error::Code(56);
pub const FILE_NOT_OPEN: Error = Error::Code(57);
pub const BAD_DATA_IN_FILE: Error = Error::Code(58);
pub const DEVICE_IN_USE: Error = Error::Code(59);
pub const DEVICE_UNAVAILABLE: Error = Error::Code(60);
pub const BUFFER_OVERFLOW: Error = Error::Code(61);
pub const PROTECTED_PROGRAM: Error = Error::Code(62);
pub const FILE_NOT_FOUND: Error = Error::Code(63);
pub const FILE_EXISTS: Error = Error::Code(64);
pub const TOO_MANY_FILES: Error = Error::Code(66);
pub const FIELD_OVERFLOW: Error = Error::Code(68);
pub const NOT_FIELDED: Error = Error::Code(69);
pub const BAD_RECORD_NUMBER: Error = Error::Code(70);
pub const DRIVE_NOT_READY: Error = Error::Code(72);

const GENERAL: &str = "Next Without For|Syntax Error|Return Without Gosub|Out Of Data|Illegal Function Call|Overflow|\
    Out Of Memory|Undefined Line Number|Subscript Out Of Range|Duplicate Definition|Division By Zero|Illegal Direct|\
    Type Mismatch|Out Of String Space|String Too Long|String Formula Too Complex|Can't Continue|\
    Undefined User Function|No Resume|Resume Without Error|Unprintable Error|Missing Operand|For Without Next|\
    WHILE without WEND|WEND without WHILE|Bubble Full";
const FILES: &str = "Bad File Number|Bad File Mode|File Already Open|Device I/O Error|Input Past End|\
    Bad File Descriptor|Direct Statement In File|File Not Open|Bad Data In File|Device In Use|Device Unavailable|\
    Buffer Overflow|Protected Program|File Not Found|File Already Exists";
const DISKS: &str = "Directory Full|Too Many Open Disk Files|Disk Full|Field Overflow|String Not Fielded|\
    Bad Record Number|Bad File Structure|Drive Not Ready|Disk Write Protected";

pub fn message(number: u8, disks: bool) -> &'static str {
    let (first, messages) = match number {
        65.. if disks => (65, DISKS),
        50.. => (50, FILES),
        _ => (1, GENERAL),
    };
    messages.split('|').nth(number.wrapping_sub(first).into()).unwrap_or("Unprintable Error")
}

pub fn of_disk(fault: Fault) -> Error {
    match fault {
        Fault::Unreadable => DEVICE_ERROR,
        Fault::DirectoryFull => Error::Code(65),
        Fault::DiskFull => Error::Code(67),
        Fault::BadStructure => Error::Code(71),
        Fault::WriteProtected => Error::Code(73),
    }
}
