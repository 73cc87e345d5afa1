; Where the disk system keeps things in RAM. The addresses are those of a machine with one drive, since programs are
; sized to fit under them and boot sectors read them.
#once

DOS_TOP       = 0xDC00          ; The end of a .COM program's memory.
RESIDENT_TOP  = 0xE31F          ; The end of a boot sector's.
BASIC_TOP     = 0xE48F          ; The end of BASIC's.
BASIC_TOP_2   = 0xDE79          ; The same with two drives.
BOOT_TOP      = 0xE5AB
FAT_BUFFER    = 0xE5AC
DIR_BUFFER    = 0xEBAC
DATA_BUFFER   = 0xEDAC
SECTOR_BUFFER = 0xEFAC
DRIVE_BLOCK   = 0xF1AC          ; Drive A's parameter block.

DRIVE_BLOCK_B = 0xF200
DISK_HANDLER  = 0xF216          ; The disk error handler's address, until a program points DISKVE elsewhere.
DISK_FAULT    = 0xF218          ; What the handler is to be told: the error and the drive.
FAULT_IGNORED = 0xFF            ; In the error's place: the call is to go on and fail.
SELECTED_FOLDER = 0xF21A        ; Disk BASIC's drive and cluster, and those that it had before.
EARLIER_FOLDER  = 0xF21D
DEFAULT_DRIVE = 0xF247
DTA           = 0xF23D          ; The disk transfer address.
DISK_HOOKS = 0xF24F
DISK_HOOKS_END = 0xF2B8
READ_SLOTS = 0xF365 ; Reads the primary slot register.
DISKVE = 0xF323          ; Where the address of the disk error handler is kept.
BDOS_CALL     = 0xF331
BOOTED        = 0xF340
RAMAD0        = 0xF341          ; The slot of the RAM in each page.
DRIVE_COUNT   = 0xF347
MASTER        = 0xF348          ; The disk ROM's slot.
HIMSAV        = 0xF349
DOSHIM        = 0xF34B
SECBUF        = 0xF34D
DPBLIST       = 0xF355
SETROM        = 0xF368          ; Puts the disk ROM in page 1.
SETRAM        = 0xF36B          ; Puts RAM there.
XFER          = 0xF36E          ; LDIR with RAM there.
BDOS          = 0xF37D
DRVTBL        = 0xFB21

; MSX-DOS 2 keeps one sector in the FAT buffer. Its variables, its routines and its stack have the rest.
CURRENT_FOLDERS = 0xE7B0        ; The first cluster of each of eight drives' folders.
SEGMENT_OWNERS  = 0xE7C0        ; For each of the mapper's segments: 0 if free, a process, or one of these.
OWNER_RAM_DISK  = 0xFE
OWNER_SYSTEM    = 0xFF
SEGMENT_COUNT   = 16
MAPPER_TABLE    = 0xE7D0        ; Its slot, and the numbers of all, free, system and user segments.
ASSIGNMENTS     = 0xE7E0        ; The drive that each letter stands for.
CALLERS_IX      = 0xE7E8
CALLERS_IY      = 0xE7EA
CALLERS_STACK   = 0xE7EC
DETOUR          = 0xE7EE        ; Where a call through address 5 goes on its way back.
ABORT_ROUTINE   = 0xE7F0
ERROR_ROUTINE   = 0xE7F2
EXIT_CODES      = 0xE7F4        ; The primary and the secondary.
ERROR_ARGUMENTS = 0xE7F6        ; For the error routine: A, C and B.
VERDICT         = 0xE7F9        ; What that routine answered, plus one.
PROCESS         = 0xE7FA
OLD_EXTBIO      = 0xE7FB
KERNEL          = 0xE800
KERNEL_STACK    = DIR_BUFFER
PAGE_SEGMENTS   = 0xF2C7
DOS_VERSION     = 0xF313

; The command interpreter reads its lines into the directory buffer, as BDOS function 0Ah does.
COMMAND_LINE  = DIR_BUFFER

; Entries of the disk ROM that RAM code and the emulator jump to. They never move, since states hold the ROM.
ENTER_BDOS    = 0x4040
ENTER_PHYDIO  = 0x4043
ENTER_SHELL = 0x4046
RETURN_TO_DOS = 0x4049
ENTER_BDOS_2  = 0x7000
