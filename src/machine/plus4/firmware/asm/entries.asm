; The jump table.

#addr 0xFF49
    trap TRAP_DEFINE_KEY
    rts
    jmp PRINT
PRIMM:
    jmp print_inline
    jmp MONITOR_ENTRY

; Bit 7 is set in a PAL KERNAL.
#addr 0xFF80
VERSION:
    #d8 0x85
CINT:   jmp init_editor
IOINIT: jmp init_io
RAMTAS: jmp init_ram
RESTOR: jmp restore_vectors
VECTOR: jmp copy_vectors
SETMSG: jmp set_messages
SECOND: jmp serial_second
TKSA:   jmp serial_tksa
MEMTOP: jmp memory_top
MEMBOT: jmp memory_bottom
SCNKEY: jmp SCAN_KEYS
SETTMO: jmp set_timeout
ACPTR:  jmp serial_receive
CIOUT:  jmp serial_send
UNTLK:  jmp serial_untalk
UNLSN:  jmp serial_unlisten
LISTEN: jmp serial_listen
TALK:   jmp SERIAL_TALK
READST: jmp read_status
SETLFS: jmp set_file
SETNAM: jmp set_name
KOPEN:  jmp [OPEN_VECTOR]
KCLOSE: jmp [CLOSE_VECTOR]
CHKIN:  jmp [CHKIN_VECTOR]
CHKOUT: jmp [CHKOUT_VECTOR]
CLRCHN: jmp [CLRCHN_VECTOR]
CHRIN:  jmp [CHRIN_VECTOR]
CHROUT: jmp [CHROUT_VECTOR]
KLOAD:  jmp load
KSAVE:  jmp save
SETTIM: jmp set_clock
RDTIM:  jmp read_clock
KSTOP:  jmp [STOP_VECTOR]
GETIN:  jmp [GETIN_VECTOR]
CLALL:  jmp [CLALL_VECTOR]
UDTIM:  jmp update_clock
SCRORG: jmp screen_size
PLOT:   jmp plot
IOBASE: jmp io_base

RESET:
    sta ROM_ON
    jmp cold_reset
    word RESET
    word IRQ_ENTRY
