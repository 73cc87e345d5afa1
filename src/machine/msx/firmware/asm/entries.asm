; The jump table. The bytes that tell the country and the model are filled in by image.rs.

#addr 0x0000
CHKRAM: di
        jp reset
        dw FONT
        #d8 VDP_DATA, VDP_DATA
SYNCHR: jp synchr
        nop
RDSLT:  jp rdslt
        nop
CHRGTR: jp chrgtr
        nop
WRSLT:  jp wrslt
        nop
OUTDO:  jp outdo
        nop
CALSLT: jp calslt
        nop
DCOMPR: jp dcompr
        nop
ENASLT: jp enaslt
        nop
GETYPR: jp getypr
ID_BYTES:
        #d8 0, 0, 0, 0, 0
CALLF:  jp callf
        #d8 0, 0, 0, 0, 0
KEYINT: jp keyint
INITIO: jp initio
INIFNK: jp inifnk
DISSCR: jp disscr
ENASCR: jp enascr
WRTVDP: jp wrtvdp
RDVRM:  jp rdvrm
WRTVRM: jp wrtvrm
SETRD:  jp setrd
SETWRT: jp setwrt
FILVRM: jp filvrm
LDIRMV: jp ldirmv
LDIRVM: jp ldirvm
CHGMOD: jp chgmod
CHGCLR: jp chgclr
        nop
#assert $ == 0x0066
NMI:    jp nmi
CLRSPR: jp clrspr
INITXT: jp initxt
INIT32: jp init32
INIGRP: jp inigrp
INIMLT: jp inimlt
SETTXT: jp settxt
SETT32: jp sett32
SETGRP: jp setgrp
SETMLT: jp setmlt
CALPAT: jp calpat
CALATR: jp calatr
GSPSIZ: jp gspsiz
GRPPRT: jp grpprt
GICINI: jp gicini
WRTPSG: jp wrtpsg
RDPSG:  jp rdpsg
STRTMS: jp strtms
CHSNS:  jp chsns
CHGET:  jp chget
CHPUT:  jp chput
LPTOUT: jp lptout
LPTSTT: jp lptstt
CNVCHR: jp cnvchr
PINLIN: jp pinlin
INLIN:  jp inlin
QINLIN: jp qinlin
BREAKX: jp breakx
ISCNTC: jp iscntc
CKCNTC: jp iscntc
BEEP:   jp beep
CLS:    jp cls
POSIT:  jp posit
FNKSB:  jp fnksb
ERAFNK: jp erafnk
DSPFNK: jp dspfnk
TOTEXT: jp totext
GTSTCK: jp gtstck
GTTRIG: jp gttrig
GTPAD:  jp gtpad
GTPDL:  jp gtpdl
TAPION: jp tapion
TAPIN:  jp tapin
TAPIOF: jp tapiof
TAPOON: jp tapoon
TAPOUT: jp tapout
TAPOOF: jp tapoof
STMOTR: jp stmotr
LFTQ:   jp lftq
PUTQ:   jp putq
RIGHTC: jp rightc
LEFTC:  jp leftc
UPC:    jp upc
TUPC:   jp tupc
DOWNC:  jp downc
TDOWNC: jp tdownc
SCALXY: jp scalxy
MAPXYC: jp mapxyc
FETCHC: jp fetchc
STOREC: jp storec
SETATR: jp setatr
READC:  jp readc
SETC:   jp setc
NSETCX: jp nsetcx
GTASPC: jp gtaspc
PNTINI: jp pntini
SCANR:  jp scanr
SCANL:  jp scanl
CHGCAP: jp chgcap
CHGSND: jp chgsnd
RSLREG: jp rslreg
WSLREG: jp wslreg
RDVDP:  jp rdvdp
SNSMAT: jp snsmat
PHYDIO: jp H_PHYD
FORMAT: jp H_FORM
ISFLIO: jp isflio
OUTDLP: jp outdlp
GETVCP: jp getvcp
GETVC2: jp getvc2
KILBUF: jp kilbuf
CALBAS: jp calbas
#assert CALBAS == 0x0159

; Some cartridges call the MSX2's EXTROM without asking which model this is, and the original MSX1 comes back from that.
#addr 0x015F
        ret
