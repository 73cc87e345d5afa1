//! Reading format 1, whose chunks have no length, and in which many components had no chunk.

/// The tags that format 1 wrote. The fields of any other chunk follow without a heading.
const TAGS: [&[u8; 4]; 45] = [
    b"GAME", b"SESS", b"SHLF", b"POOL", b"RPRT", b"INPT", b"SCRN", b"MENU", b"MSX ", b"BORD", b"SLOT", b"CART",
    b"JOYP", b"DROM", b"FMBI", b"MSXF", b"MSXB", b"PC  ", b"FIRM", b"DOS ", b"PLS4", b"P4FW", b"DRIV", b"FM-7",
    b"MAIN", b"SUB ", b"MNTR", b"KEYS", b"FBAS", b"SYNT", b"FDC ", b"OPLL", b"SB16", b"PSG ", b"VDP ", b"VGA ",
    b"TED ", b"OPL3", b"OPN ", b"SCC ", b"5C01", b"6809", b"X86 ", b"Z80 ", b"BASE",
];

/// The version of a chunk that has no heading, given that of the chunk around it.
pub fn implied_version(tag: &[u8; 4], outer: u16) -> Option<u16> {
    match tag {
        _ if TAGS.contains(&tag) => None,
        // The keyboard controller gained its mouse with version 2 of the PC's board.
        b"8042" => Some(outer),
        _ => Some(1),
    }
}
