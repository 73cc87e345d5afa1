; Where the MSX1's jump table leads. Games call these addresses directly, to save the jump or to hide what they do.
; These routines lie elsewhere; the others begin at such an address themselves. A call to an address that holds nothing
; meets the filler, and is logged. Those that adjoin other code need a label, or strays.rs would take them for part of it.

#addr 0x03FB
        jp ISCNTC
#addr 0x050E
        jp INITXT
#addr 0x0538
        jp INIT32
#addr 0x0594
DIRECT_SETTXT:
        jp SETTXT
#addr 0x05B4
        jp SETT32
#addr 0x05D2
        jp INIGRP
#addr 0x0602
        jp SETGRP
#addr 0x061F
        jp INIMLT
#addr 0x0659
        jp SETMLT
; CLS, whatever the flags are.
#addr 0x0777
        xor a
        jp CLS
#addr 0x083B
        jp TOTEXT
#addr 0x084F
        jp CHGMOD
#addr 0x085D
        jp LPTOUT
#addr 0x0884
        jp LPTSTT
#addr 0x088E
        jp POSIT
#addr 0x089D
        jp CNVCHR
#addr 0x08BC
        jp CHPUT
#addr 0x0B15
        jp ERAFNK
#addr 0x0B26
        jp FNKSB
#addr 0x0B2B
        jp DSPFNK
; The keyboard scan, without the wait between scans.
#addr 0x0D12
SCAN_KEYS:
        call read_matrix
        jp new_keys
; The key click, even if that is switched off.
#addr 0x0F69
        jp click.sound
#addr 0x10CB
        jp CHGET
#addr 0x10F9
        jp CKCNTC
#addr 0x1253
        jp GTTRIG
#addr 0x1273
        jp GTPDL
#addr 0x12AC
        jp GTPAD
#addr 0x1398
        jp NMI
#addr 0x139D
        jp INIFNK
#addr 0x144C
DIRECT_RSLREG:
        jp RSLREG
#addr 0x144F
DIRECT_WSLREG:
        jp WSLREG
#addr 0x145F
DIRECT_ISFLIO:
        jp ISFLIO
#addr 0x146A
        jp DCOMPR
#addr 0x148A
        jp PHYDIO
#addr 0x148E
        jp FORMAT
#addr 0x1510
DIRECT_GRPPRT:
        jp GRPPRT
#addr 0x1599
        jp SCALXY
#addr 0x15DF
        jp MAPXYC
#addr 0x1639
        jp FETCHC
#addr 0x1640
        jp STOREC
#addr 0x1647
        jp READC
#addr 0x1676
        jp SETATR
#addr 0x167E
        jp SETC
#addr 0x16C5
        jp RIGHTC
#addr 0x16EE
        jp LEFTC
#addr 0x170A
        jp TDOWNC
#addr 0x172A
        jp DOWNC
#addr 0x173C
        jp TUPC
#addr 0x175D
        jp UPC
#addr 0x1809
        jp NSETCX
#addr 0x18C7
        jp GTASPC
#addr 0x18CF
        jp PNTINI
#addr 0x18E4
        jp SCANR
#addr 0x197A
        jp SCANL
#addr 0x19DD
        jp TAPOOF
#addr 0x19E9
        jp TAPIOF
#addr 0x19F1
        jp TAPOON
#addr 0x1A19
        jp TAPOUT
#addr 0x1A63
        jp TAPION
#addr 0x1ABC
        jp TAPIN
#addr 0x1B45
        jp OUTDO
#addr 0x1B63
        jp OUTDLP
#addr 0x23BF
        jp PINLIN
#addr 0x23CC
        jp QINLIN
#addr 0x23D5
        jp INLIN
#addr 0x2683
        jp SYNCHR
#addr 0x2686
DIRECT_CHRGTR:
        jp CHRGTR
#addr 0x2689
DIRECT_GETYPR:
        jp GETYPR
