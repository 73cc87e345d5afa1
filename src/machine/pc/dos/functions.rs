//! The numbers of INT 21h's functions, in AH, and of their subfunctions, in AL.

pub const TERMINATE: u8 = 0x00;
pub const READ_ECHOED: u8 = 0x01;
pub const WRITE_CHARACTER: u8 = 0x02;
pub const READ_AUXILIARY: u8 = 0x03;
pub const PRINT: u8 = 0x05;
pub const DIRECT_CONSOLE: u8 = 0x06;
pub const READ_RAW: u8 = 0x07;
pub const READ_UNECHOED: u8 = 0x08;
pub const WRITE_STRING: u8 = 0x09;
pub const READ_LINE: u8 = 0x0A;
pub const INPUT_STATUS: u8 = 0x0B;
pub const FLUSH_AND_READ: u8 = 0x0C;
pub const RESET_DISKS: u8 = 0x0D;
pub const SELECT_DRIVE: u8 = 0x0E;
pub const FCB_OPEN: u8 = 0x0F;
pub const FCB_CLOSE: u8 = 0x10;
pub const FCB_SEARCH_FIRST: u8 = 0x11;
pub const FCB_SEARCH_NEXT: u8 = 0x12;
pub const FCB_DELETE: u8 = 0x13;
pub const FCB_READ_NEXT: u8 = 0x14;
pub const FCB_WRITE_NEXT: u8 = 0x15;
pub const FCB_CREATE: u8 = 0x16;
pub const FCB_RENAME: u8 = 0x17;
pub const CURRENT_DRIVE: u8 = 0x19;
pub const SET_DTA: u8 = 0x1A;
pub const CURRENT_DRIVE_DATA: u8 = 0x1B;
pub const DRIVE_DATA: u8 = 0x1C;
pub const CURRENT_DPB: u8 = 0x1F;
pub const FCB_READ_RANDOM: u8 = 0x21;
pub const FCB_WRITE_RANDOM: u8 = 0x22;
pub const FCB_FILE_SIZE: u8 = 0x23;
pub const FCB_SET_RANDOM_RECORD: u8 = 0x24;
pub const SET_VECTOR: u8 = 0x25;
pub const CREATE_PSP: u8 = 0x26;
pub const FCB_READ_BLOCK: u8 = 0x27;
pub const FCB_WRITE_BLOCK: u8 = 0x28;
pub const PARSE_NAME: u8 = 0x29;
pub const GET_DATE: u8 = 0x2A;
pub const SET_DATE: u8 = 0x2B;
pub const GET_TIME: u8 = 0x2C;
pub const SET_TIME: u8 = 0x2D;
pub const SET_VERIFY: u8 = 0x2E;
pub const GET_DTA: u8 = 0x2F;
pub const GET_VERSION: u8 = 0x30;
pub const STAY_RESIDENT: u8 = 0x31;
pub const GET_DPB: u8 = 0x32;
pub const SYSTEM_VALUES: u8 = 0x33;
pub const IN_DOS_FLAG: u8 = 0x34;
pub const GET_VECTOR: u8 = 0x35;
pub const FREE_SPACE: u8 = 0x36;
pub const SWITCH_CHARACTER: u8 = 0x37;
pub const COUNTRY: u8 = 0x38;
pub const MAKE_FOLDER: u8 = 0x39;
pub const REMOVE_FOLDER: u8 = 0x3A;
pub const CHANGE_FOLDER: u8 = 0x3B;
pub const CREATE_FILE: u8 = 0x3C;
pub const OPEN_FILE: u8 = 0x3D;
pub const CLOSE_FILE: u8 = 0x3E;
pub const READ: u8 = 0x3F;
pub const WRITE: u8 = 0x40;
pub const DELETE: u8 = 0x41;
pub const SEEK: u8 = 0x42;
pub const FILE_ATTRIBUTES: u8 = 0x43;
pub const IOCTL: u8 = 0x44;
pub const DUPLICATE: u8 = 0x45;
pub const FORCE_DUPLICATE: u8 = 0x46;
pub const CURRENT_FOLDER: u8 = 0x47;
pub const ALLOCATE: u8 = 0x48;
pub const FREE: u8 = 0x49;
pub const RESIZE: u8 = 0x4A;
pub const EXECUTE: u8 = 0x4B;
pub const EXIT: u8 = 0x4C;
pub const CHILD_RESULT: u8 = 0x4D;
pub const FIND_FIRST: u8 = 0x4E;
pub const FIND_NEXT: u8 = 0x4F;
pub const SET_PSP: u8 = 0x50;
pub const GET_PSP_UNDOCUMENTED: u8 = 0x51;
pub const LIST_OF_LISTS: u8 = 0x52;
pub const BUILD_DPB: u8 = 0x53;
pub const GET_VERIFY: u8 = 0x54;
pub const CREATE_CHILD_PSP: u8 = 0x55;
pub const RENAME: u8 = 0x56;
pub const FILE_STAMP: u8 = 0x57;
pub const MEMORY_POLICY: u8 = 0x58;
pub const EXTENDED_ERROR: u8 = 0x59;
pub const CREATE_TEMPORARY: u8 = 0x5A;
pub const CREATE_NEW: u8 = 0x5B;
pub const LOCK: u8 = 0x5C;
pub const SERVER: u8 = 0x5D;
pub const NETWORK: u8 = 0x5E;
pub const REDIRECTION: u8 = 0x5F;
pub const TRUE_NAME: u8 = 0x60;
pub const GET_PSP: u8 = 0x62;
pub const DOUBLE_BYTES: u8 = 0x63;
pub const SET_LOOKAHEAD: u8 = 0x64;
pub const EXTENDED_COUNTRY: u8 = 0x65;
pub const GLOBAL_CODE_PAGE: u8 = 0x66;
pub const SET_HANDLE_COUNT: u8 = 0x67;
pub const COMMIT: u8 = 0x68;
pub const SERIAL_NUMBER: u8 = 0x69;
pub const COMMIT_TOO: u8 = 0x6A;
pub const EXTENDED_OPEN: u8 = 0x6C;
pub const LONG_NAMES: u8 = 0x71;

// Of SYSTEM_VALUES.
pub const GET_BREAK: u8 = 0x00;
pub const SET_BREAK: u8 = 0x01;
pub const SWAP_BREAK: u8 = 0x02;
pub const BOOT_DRIVE: u8 = 0x05;
pub const TRUE_VERSION: u8 = 0x06;

// Of IOCTL.
pub const GET_DEVICE_INFO: u8 = 0x00;
pub const SET_DEVICE_INFO: u8 = 0x01;
pub const READ_CONTROL: u8 = 0x02;
pub const WRITE_CONTROL: u8 = 0x03;
pub const IS_INPUT_READY: u8 = 0x06;
pub const IS_OUTPUT_READY: u8 = 0x07;
pub const IS_REMOVABLE: u8 = 0x08;
pub const IS_DRIVE_REMOTE: u8 = 0x09;
pub const IS_HANDLE_REMOTE: u8 = 0x0A;
pub const SET_RETRIES: u8 = 0x0B;
pub const GENERIC_BLOCK: u8 = 0x0D;
pub const GET_DRIVE_MAP: u8 = 0x0E;
pub const SET_DRIVE_MAP: u8 = 0x0F;

// Of EXECUTE.
pub const LOAD_AND_RUN: u8 = 0x00;
pub const LOAD_ONLY: u8 = 0x01;
pub const LOAD_OVERLAY: u8 = 0x03;
pub const SET_EXECUTION_STATE: u8 = 0x05;

// Of MEMORY_POLICY.
pub const GET_STRATEGY: u8 = 0x00;
pub const SET_STRATEGY: u8 = 0x01;
pub const GET_UPPER_LINK: u8 = 0x02;
pub const SET_UPPER_LINK: u8 = 0x03;

// Of SERVER.
pub const GET_SWAPPABLE_AREA: u8 = 0x06;
pub const SET_EXTENDED_ERROR: u8 = 0x0A;

// Of EXTENDED_COUNTRY.
pub const GENERAL_INFO: u8 = 0x01;
pub const UPPER_CASE_TABLE: u8 = 0x02;
pub const NAME_CASE_TABLE: u8 = 0x04;
pub const NAME_END_TABLE: u8 = 0x05;
pub const COLLATING_TABLE: u8 = 0x06;
pub const DOUBLE_BYTE_TABLE: u8 = 0x07;
pub const CAPITALISE_CHARACTER: u8 = 0x20;
pub const CAPITALISE_COUNTED: u8 = 0x21;
pub const CAPITALISE_STRING: u8 = 0x22;
pub const YES_OR_NO: u8 = 0x23;

// Of GLOBAL_CODE_PAGE.
pub const GET_CODE_PAGE: u8 = 0x01;
pub const SET_CODE_PAGE: u8 = 0x02;
