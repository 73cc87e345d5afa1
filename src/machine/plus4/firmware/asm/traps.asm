; What the assembly asks of the Rust beside it. Saved states hold ROM images, so a number never changes its meaning.
#once

#ruledef {
    trap {number: u8} => 0x02 @ number
    ; This kind takes the byte after it, and returns to the caller by itself.
    trap {number: u8}, {operand: u8} => 0x02 @ number @ operand
}

TRAP_SPEND           = 0x00
TRAP_IOINIT          = 0x01
TRAP_UNSUPPORTED     = 0x02     ; the opcode again, so that a gap traps wherever it is entered
TRAP_RAMTAS          = 0x03
TRAP_CINT            = 0x04
TRAP_PRINT           = 0x05
TRAP_CLEAR           = 0x06
TRAP_PLOT            = 0x07
TRAP_EDIT_BEGIN      = 0x08
TRAP_SHOW_CURSOR     = 0x09
TRAP_EDIT_KEY        = 0x0A
TRAP_OPEN            = 0x0B
TRAP_CLOSE           = 0x0C
TRAP_CHKIN           = 0x0D
TRAP_CHKOUT          = 0x0E
TRAP_CLRCHN          = 0x0F
TRAP_CHRIN           = 0x10
TRAP_CHROUT          = 0x11
TRAP_LOAD            = 0x12
TRAP_SAVE            = 0x13
TRAP_ADDRESS         = 0x14
TRAP_SECONDARY       = 0x15
TRAP_SEND            = 0x16
TRAP_RECEIVE         = 0x17
TRAP_UNLISTEN        = 0x18
TRAP_UNTALK          = 0x19
TRAP_DEFINE_KEY      = 0x1A
TRAP_MONITOR         = 0x1B
TRAP_MONITOR_LINE    = 0x1C
TRAP_POINT_AT_ROW    = 0x1D
TRAP_LOAD_MORE       = 0x1E
TRAP_ESCAPE          = 0x1F
TRAP_CLEAR_ROW       = 0x20
TRAP_READ_BLOCK      = 0x21
TRAP_FIND_HEADER     = 0x22
TRAP_SEND_NAME       = 0x23
TRAP_ANNOUNCE        = 0x24
TRAP_IS_SERIAL       = 0x25
TRAP_RESET_KEYS      = 0x26

; From here on they are BASIC's.
TRAP_COLD            = 0x40
TRAP_ERROR           = 0x41
TRAP_PROMPT          = 0x42
TRAP_NUMBER_LINE     = 0x43
TRAP_TOKENISE        = 0x44
TRAP_COMMAND         = 0x45
TRAP_INTERPRET       = 0x46
TRAP_EXECUTE         = 0x47
TRAP_STEP            = 0x48
TRAP_RETURNED        = 0x49
TRAP_STATEMENT       = 0x4A
TRAP_EVALUATE        = 0x4B
TRAP_OPERAND         = 0x4C
TRAP_FUNCTION        = 0x4D
TRAP_OPERATOR        = 0x4E
TRAP_RELINK          = 0x4F
TRAP_CLR             = 0x50
TRAP_NEW             = 0x51
TRAP_SCNCLR          = 0x52
TRAP_COLLECT         = 0x53
TRAP_RESERVE_BITMAP  = 0x54
TRAP_LINE_NUMBER     = 0x55
TRAP_FIND_LINE       = 0x56
TRAP_SKIP_STATEMENT  = 0x57
TRAP_FIND_VARIABLE   = 0x58
TRAP_STRING_SPACE    = 0x59
TRAP_HOLD_STRING     = 0x5A
TRAP_FREE_STRING     = 0x5B
TRAP_UNPACK          = 0x5C
TRAP_PACK            = 0x5D
TRAP_ROUND           = 0x5E
TRAP_COMPARE         = 0x5F
TRAP_TO_WHOLE        = 0x60
TRAP_TO_ADDRESS      = 0x61
TRAP_NORMALISE       = 0x62
TRAP_PARSE           = 0x63
TRAP_FORMAT          = 0x64
TRAP_MOVE_UP         = 0x65
TRAP_FILE_ARGUMENTS  = 0x66
TRAP_LOADED          = 0x67
