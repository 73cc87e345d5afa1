; What the assembly asks of the Rust beside it. Saved states hold ROM images, so a number never changes its meaning.
#once

TRAP_UNSUPPORTED   = 0x00
TRAP_DELAY         = 0x01
TRAP_FIND_RAM      = 0x02
TRAP_POWER_ON      = 0x03
TRAP_INIFNK        = 0x04
TRAP_INIT_SCREEN   = 0x05
TRAP_SET_SCREEN    = 0x06
TRAP_LOAD_FONT     = 0x07
TRAP_CHGCLR        = 0x08
TRAP_CLRSPR        = 0x09
TRAP_CLS           = 0x0A
TRAP_CHPUT         = 0x0B
TRAP_SHOW_CURSOR   = 0x0C
TRAP_HIDE_CURSOR   = 0x0D
TRAP_DSPFNK        = 0x0E
TRAP_ERAFNK        = 0x0F
TRAP_FOLLOW_SHIFT  = 0x10
TRAP_VADDR         = 0x11
TRAP_KEY           = 0x12
TRAP_EDIT_BEGIN    = 0x13
TRAP_EDIT_KEY      = 0x14
TRAP_GICINI        = 0x15
TRAP_PLAY_TICK     = 0x16
TRAP_PUTQ          = 0x17
TRAP_LFTQ          = 0x18
TRAP_GRPPRT        = 0x19
TRAP_SCALXY        = 0x1A
TRAP_MAPXYC        = 0x1B
TRAP_READC         = 0x1C
TRAP_SETC          = 0x1D
TRAP_NSETCX        = 0x1E
TRAP_SCANR         = 0x1F
TRAP_SCANL         = 0x20
TRAP_RIGHTC        = 0x21
TRAP_LEFTC         = 0x22
TRAP_UPC           = 0x23
TRAP_TUPC          = 0x24
TRAP_DOWNC         = 0x25
TRAP_TDOWNC        = 0x26
TRAP_INTERPRET     = 0x27
TRAP_ENTRY         = 0x28
; In a copy of the ROM that a program has made in RAM, this number is a harmless LD A,A.
TRAP_WRITE_BLOCK = 0x7F
; And this one a harmless LD C,C.
TRAP_TRIGGER = 0x49

; The MSX2's.
TRAP_WRTVDP        = 0x30
TRAP_VDPSTA        = 0x31
TRAP_SETPAG        = 0x32
TRAP_INIPLT        = 0x33
TRAP_RSTPLT        = 0x34
TRAP_GETPLT        = 0x35
TRAP_SETPLT        = 0x36
TRAP_GETPAT        = 0x37
TRAP_DOGRPH        = 0x38
TRAP_NVBXLN        = 0x39
TRAP_NVBXFL        = 0x3A
TRAP_BLTVV         = 0x3B
TRAP_BLTVM         = 0x3C
TRAP_BLTMV         = 0x3D
TRAP_NEWPAD        = 0x3E
TRAP_EOL           = 0x3F
TRAP_REDCLK        = 0x40
TRAP_WRTCLK        = 0x41

; The cassette's.
TRAP_TAPION        = 0x80
TRAP_TAPIN         = 0x81
TRAP_TAPIOF        = 0x82
TRAP_TAPOON        = 0x83
TRAP_TAPOUT        = 0x84
TRAP_TAPOOF        = 0x85
