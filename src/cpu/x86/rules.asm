; The few x86 instructions that the firmware needs, for customasm, in Intel's syntax. Jumps are short.
#once

#subruledef x86_word {
    ax => 0`3
    cx => 1`3
    dx => 2`3
    bx => 3`3
    sp => 4`3
    bp => 5`3
    si => 6`3
    di => 7`3
}

#subruledef x86_byte {
    al => 0`3
    cl => 1`3
    dl => 2`3
    bl => 3`3
    ah => 4`3
    ch => 5`3
}

#subruledef x86_segment {
    es => 0`2
    cs => 1`2
    ss => 2`2
    ds => 3`2
}

#subruledef x86_near {
    {target: u16} => {
        distance = target - $ - 2
        $assert(distance >= -128 && distance <= 127)
        distance`8
    }
}

#ruledef x86 {
    cli => 0xFA
    sti => 0xFB
    stc => 0xF9
    nop => 0x90
    hlt => 0xF4
    iret => 0xCF
    retf => 0xCB
    pushad => 0x6660
    popad => 0x6661
    int {vector: u8} => 0xCD @ vector
    push {r: x86_word} => 0b01010 @ r
    pop {r: x86_word} => 0b01011 @ r
    push {s: x86_segment} => 0b000 @ s @ 0b110
    pop {s: x86_segment} => 0b000 @ s @ 0b111
    mov {r: x86_byte},{value: u8} => 0b10110 @ r @ value
    mov {r: x86_word},{value: u16} => 0b10111 @ r @ $le(value)
    mov {to: x86_byte},{from: x86_byte} => 0x8A @ 0b11 @ to @ from
    out dx,al => 0xEE
    test bl,{mask: u8} => 0xF6C3 @ mask
    mov ds,ax => 0x8ED8
    in al,{port: u8} => 0xE4 @ port
    in al,dx => 0xEC
    test al,{mask: u8} => 0xA8 @ mask
    jz {to: x86_near} => 0x74 @ to
    jnz {to: x86_near} => 0x75 @ to
    out {port: u8},al => 0xE6 @ port
    jc {to: x86_near} => 0x72 @ to
    jnc {to: x86_near} => 0x73 @ to
    jmp {to: x86_near} => 0xEB @ to
    jmpf {segment: u16},{offset: u16} => 0xEA @ $le(offset) @ $le(segment)
    trap {number: u8} => 0x0FFF @ number
    traps_64 {number: u8} => {
        one = 0x0FFF @ number
        four = one @ one @ one @ one
        sixteen = four @ four @ four @ four
        sixteen @ sixteen @ sixteen @ sixteen
    }
}

#subruledef x86_dword {
    eax => 0`3
    edx => 2`3
    esi => 6`3
}

; For code that runs in a 32-bit segment. The rules above that name no word serve there too.
#ruledef x86_flat {
    flat pushad => 0x60
    flat popad => 0x61
    flat ret => 0xC3
    flat mov {r: x86_dword},{value: u16} => 0b10111 @ r @ $le(value`32)
    flat mov {to: x86_dword},{from: x86_dword} => 0x8B @ 0b11 @ to @ from
    flat mov al,[es:edi+{offset: u8}] => 0x268A47 @ offset
    flat add edi,{value: u8} => 0x83C7 @ value
    flat out dx,ax => 0x66EF
    flat loopw {to: u16} => 0x67E2 @ (to - $ - 3)`8
}
