; The real-mode instructions of the 80186 that the games use, for customasm, in Intel's syntax.
; The firmware's rules choose the very bytes that programs look for. These choose the most general form of each
; instruction, so a displacement is always a word.
#once

#subruledef word_register {
    ax => 0`3
    cx => 1`3
    dx => 2`3
    bx => 3`3
    sp => 4`3
    bp => 5`3
    si => 6`3
    di => 7`3
}

#subruledef byte_register {
    al => 0`3
    cl => 1`3
    dl => 2`3
    bl => 3`3
    ah => 4`3
    ch => 5`3
    dh => 6`3
    bh => 7`3
}

#subruledef segment_register {
    es => 0`2
    cs => 1`2
    ds => 3`2
}

#subruledef base_register {
    si => 4`3
    di => 5`3
    bp => 6`3
    bx => 7`3
}

; The mode, the base and the displacement. `modrm` puts the middle field in.
#subruledef memory {
    [{base: base_register}] => 0b10 @ base @ 0x0000
    [{base: base_register}+{offset: i16}] => 0b10 @ base @ $le(offset)
    [{address: u16}] => 0b00110 @ $le(address)
}

#fn modrm(middle, operand) => operand[20:19] @ middle`3 @ operand[18:0]

#subruledef arithmetic {
    add => 0`3
    or => 1`3
    adc => 2`3
    sbb => 3`3
    and => 4`3
    sub => 5`3
    xor => 6`3
    cmp => 7`3
}

#subruledef unary {
    not => 2`3
    neg => 3`3
    mul => 4`3
    div => 6`3
}

#subruledef count {
    inc => 0`3
    dec => 1`3
}

#subruledef shift {
    rol => 0`3
    shl => 4`3
    shr => 5`3
    sar => 7`3
}

#subruledef branch {
    jc => 0x2
    jb => 0x2
    jnc => 0x3
    jae => 0x3
    jz => 0x4
    je => 0x4
    jnz => 0x5
    jne => 0x5
    jbe => 0x6
    ja => 0x7
    js => 0x8
    jns => 0x9
    jl => 0xC
    jge => 0xD
    jle => 0xE
    jg => 0xF
}

#subruledef string_operation {
    movsb => 0xA4
    movsw => 0xA5
    stosb => 0xAA
    stosw => 0xAB
    lodsb => 0xAC
    lodsw => 0xAD
}

#fn short(distance) => {
    $assert(distance >= -128 && distance <= 127)
    distance`8
}

#ruledef i80186 {
    mov {to: byte_register},{from: byte_register} => 0x8A @ 0b11 @ to @ from
    mov {to: word_register},{from: word_register} => 0x8B @ 0b11 @ to @ from
    mov {r: byte_register},{m: memory} => 0x8A @ modrm(r, m)`24
    mov {r: word_register},{m: memory} => 0x8B @ modrm(r, m)`24
    mov {m: memory},{r: byte_register} => 0x88 @ modrm(r, m)`24
    mov {m: memory},{r: word_register} => 0x89 @ modrm(r, m)`24
    mov {r: byte_register},{value: i8} => 0b10110 @ r @ value
    mov {r: word_register},{value: i16} => 0b10111 @ r @ $le(value)
    mov byte {m: memory},{value: i8} => 0xC6 @ modrm(0, m)`24 @ value
    mov word {m: memory},{value: i16} => 0xC7 @ modrm(0, m)`24 @ $le(value)
    mov {s: segment_register},{r: word_register} => 0x8E @ 0b110 @ s @ r
    mov {r: word_register},{s: segment_register} => 0x8C @ 0b110 @ s @ r
    xchg {a: word_register},{b: word_register} => 0x87 @ 0b11 @ a @ b
    push {r: word_register} => 0b01010 @ r
    pop {r: word_register} => 0b01011 @ r
    push {s: segment_register} => 0b000 @ s @ 0b110
    pop {s: segment_register} => 0b000 @ s @ 0b111
    pusha => 0x60
    popa => 0x61

    {op: arithmetic} {to: byte_register},{from: byte_register} => 0b00 @ op @ 0b01011 @ to @ from
    {op: arithmetic} {to: word_register},{from: word_register} => 0b00 @ op @ 0b01111 @ to @ from
    {op: arithmetic} {r: byte_register},{m: memory} => 0b00 @ op @ 0b010 @ modrm(r, m)`24
    {op: arithmetic} {r: word_register},{m: memory} => 0b00 @ op @ 0b011 @ modrm(r, m)`24
    {op: arithmetic} {m: memory},{r: word_register} => 0b00 @ op @ 0b001 @ modrm(r, m)`24
    {op: arithmetic} {r: byte_register},{value: i8} => 0x80 @ 0b11 @ op @ r @ value
    {op: arithmetic} {r: word_register},{value: i16} => 0x81 @ 0b11 @ op @ r @ $le(value)
    {op: arithmetic} byte {m: memory},{value: i8} => 0x80 @ modrm(op, m)`24 @ value
    {op: arithmetic} word {m: memory},{value: i16} => 0x81 @ modrm(op, m)`24 @ $le(value)
    test {r: byte_register},{mask: u8} => 0xF6 @ 0b11000 @ r @ mask
    test {r: byte_register},{m: memory} => 0x84 @ modrm(r, m)`24
    test byte {m: memory},{mask: u8} => 0xF6 @ modrm(0, m)`24 @ mask
    {op: unary} {r: byte_register} => 0xF6 @ 0b11 @ op @ r
    {op: unary} {r: word_register} => 0xF7 @ 0b11 @ op @ r
    imul {to: word_register},{from: word_register},{value: i16} => 0x69 @ 0b11 @ to @ from @ $le(value)
    {op: count} {r: byte_register} => 0xFE @ 0b11 @ op @ r
    {op: count} {r: word_register} => 0xFF @ 0b11 @ op @ r
    {op: count} byte {m: memory} => 0xFE @ modrm(op, m)`24
    {op: count} word {m: memory} => 0xFF @ modrm(op, m)`24
    {op: shift} {r: byte_register},{bits: u4} => 0xC0 @ 0b11 @ op @ r @ bits`8
    {op: shift} {r: word_register},{bits: u4} => 0xC1 @ 0b11 @ op @ r @ bits`8
    shl {r: byte_register},cl => 0xD2 @ 0b11100 @ r
    cbw => 0x98
    {op: string_operation} => op
    rep {op: string_operation} => 0xF3 @ op

    ; A branch that cannot reach becomes the opposite one, around a jump.
    {op: branch} {to: u16} => 0x7 @ op @ short(to - $ - 2)`8
    {op: branch} {to: u16} => 0x7 @ (op ^ 1)`4 @ 0x03E9 @ $le((to - $ - 5)`16)
    loop {to: u16} => 0xE2 @ short(to - $ - 2)`8
    jmp {to: u16} => 0xE9 @ $le((to - $ - 3)`16)
    jmp {m: memory} => 0xFF @ modrm(4, m)`24
    call {to: u16} => 0xE8 @ $le((to - $ - 3)`16)
    ret => 0xC3
    int {vector: u8} => 0xCD @ vector
    iret => 0xCF
    in al,{port: u8} => 0xE4 @ port
    in al,dx => 0xEC
    out {port: u8},al => 0xE6 @ port
    out dx,al => 0xEE

    dw {value: i16} => $le(value)
}
