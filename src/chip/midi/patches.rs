//! Our FM voices for General MIDI's instruments and drums.

#[derive(Clone, Copy)]
pub struct Patch {
    /// The modulator's and the carrier's registers 20h, 40h, 60h, 80h and E0h.
    pub operators: [[u8; 5]; 2],
    /// Register C0h: feedback, and whether both operators are heard.
    pub connection: u8,
    pub octave: i8,
}

/// An operator: its multiple of the pitch, its attenuation, and its attack, decay, sustain level and release, a hex
/// digit each.
type Operator = (u8, u8, u16);

const HOLDS: u8 = 0x20;

/// A sound that dies away while its key is down.
const fn struck(modulator: Operator, carrier: Operator, feedback: u8) -> Patch {
    const fn registers((multiple, level, envelope): Operator) -> [u8; 5] {
        [multiple | HOLDS, level, (envelope >> 8) as u8, envelope as u8, 0]
    }
    let mut operators = [registers(modulator), registers(carrier)];
    // High notes are shorter and less bright.
    operators[0][0] |= 0x10;
    operators[0][1] |= 0x80;
    operators[1][0] |= 0x10;
    Patch { operators, connection: feedback << 1, octave: 0 }
}

const fn held(modulator: Operator, carrier: Operator, feedback: u8) -> Patch {
    let mut patch = struck(modulator, carrier, feedback);
    patch.operators[0][1] &= 0x3F;
    patch.operators[0][0] &= !0x10;
    patch.operators[1][0] &= !0x10;
    patch
}

impl Patch {
    const fn waves(mut self, modulator: u8, carrier: u8) -> Self {
        self.operators[0][4] = modulator;
        self.operators[1][4] = carrier;
        self
    }

    const fn vibrato(mut self) -> Self {
        self.operators[0][0] |= 0x40;
        self.operators[1][0] |= 0x40;
        self
    }

    const fn tremolo(mut self) -> Self {
        self.operators[1][0] |= 0x80;
        self
    }

    const fn additive(mut self) -> Self {
        self.connection |= 1;
        self
    }

    const fn octave(mut self, octave: i8) -> Self {
        self.octave = octave;
        self
    }
}

/// With the most feedback a modulator is noise.
const fn noise(envelope: u16, level: u8) -> Patch {
    held((15, 0, 0xF000), (15, level, envelope), 7)
}

#[rustfmt::skip]
pub fn melodic(program: u8) -> Patch {
    match program & 127 {
        // Pianos
        0 | 2 => struck((1, 17, 0xF2F3), (1, 0, 0xF2F7), 3),
        1 | 3 => struck((1, 13, 0xF2F3), (1, 0, 0xF2F7), 4),
        4 => struck((1, 26, 0xF3F4), (1, 0, 0xF2F7), 2),
        5 => struck((14, 34, 0xF5F5), (1, 0, 0xF2F7), 0),
        6 => struck((3, 12, 0xF2F2), (1, 2, 0xF3F8), 4).waves(2, 0),
        7 => struck((1, 8, 0xF3F4), (1, 2, 0xF3F9), 5).waves(3, 0),
        // Tuned percussion
        8 | 10 => struck((7, 26, 0xF6F5), (1, 0, 0xF3F4), 0),
        9 | 112 => struck((7, 18, 0xF4F4), (2, 2, 0xF3F3), 1).octave(-1),
        11 => struck((4, 28, 0xF4F4), (1, 0, 0xF2F5), 0).tremolo(),
        12 | 108 => struck((4, 22, 0xF8F8), (1, 0, 0xF5F5), 0),
        13 => struck((5, 16, 0xF9F9), (1, 0, 0xF6F6), 1),
        14 | 98 => struck((7, 20, 0xF2F2), (2, 2, 0xF2F3), 0).octave(-1),
        15 | 107 => struck((3, 18, 0xF3F3), (1, 0, 0xF3F4), 3),
        // Organs and reeds that are pumped
        16 => held((2, 8, 0xF009), (1, 4, 0xF009), 3).additive(),
        17 => held((3, 4, 0xF639), (1, 4, 0xF009), 1).additive().tremolo(),
        18 => held((2, 6, 0xF009), (1, 4, 0xF009), 5).additive().tremolo().vibrato(),
        19 => held((4, 8, 0x9005), (1, 4, 0x8005), 4).additive().waves(0, 1),
        20 | 21 | 23 => held((3, 24, 0x8007), (1, 4, 0x7008), 5).waves(1, 0),
        22 => held((2, 20, 0x7007), (1, 4, 0x7008), 6).vibrato(),
        // Guitars and the harp
        24 => struck((1, 22, 0xF4F4), (1, 0, 0xF3F7), 3),
        25 | 105 | 106 => struck((3, 19, 0xF3F4), (1, 0, 0xF3F7), 5),
        26 => struck((2, 27, 0xF3F4), (1, 0, 0xF2F8), 2),
        27 => struck((3, 23, 0xF2F4), (1, 0, 0xF2F8), 4).waves(1, 0),
        28 | 120 => struck((1, 14, 0xF7F8), (1, 0, 0xF6F9), 4),
        29 => held((1, 12, 0xF126), (1, 5, 0xF138), 5).waves(2, 0),
        30 => held((1, 7, 0xF116), (1, 6, 0xF128), 6).waves(1, 2),
        31 => struck((2, 20, 0xF2F4), (2, 3, 0xF2F7), 3),
        46 => struck((2, 30, 0xF5F3), (1, 0, 0xF3F4), 2),
        104 => struck((5, 12, 0xE2F2), (1, 2, 0xF3F4), 3).waves(1, 0),
        // Basses
        32 => struck((1, 22, 0xF4F5), (1, 0, 0xF2F8), 2),
        33 | 35 => struck((1, 18, 0xF346), (1, 0, 0xE1F8), 4),
        34 => struck((1, 13, 0xF546), (1, 0, 0xF2F8), 5),
        36 | 37 => struck((3, 14, 0xF646), (1, 0, 0xF2F9), 5),
        38 | 87 => held((1, 12, 0xF536), (1, 0, 0xF139), 5),
        39 => held((1, 10, 0xF646), (2, 0, 0xF239), 4).octave(-1),
        // Strings and voices
        40 | 41 | 110 => held((1, 19, 0x7115), (1, 2, 0x6017), 6).vibrato(),
        42 | 43 => held((1, 17, 0x7115), (1, 1, 0x6017), 5).vibrato(),
        44 => held((1, 23, 0x8004), (1, 3, 0x7006), 6).tremolo().vibrato(),
        45 => struck((1, 20, 0xF7F7), (1, 0, 0xF5F6), 4),
        47 | 116 => struck((1, 14, 0xF7F5), (1, 0, 0xF4F4), 5),
        48 | 50 => held((1, 24, 0x8003), (1, 3, 0x6005), 6).vibrato(),
        49 | 51 | 92 => held((1, 26, 0x6003), (1, 3, 0x4004), 6).vibrato(),
        52 | 91 => held((3, 36, 0x6004), (1, 2, 0x5005), 3).vibrato(),
        53 | 54 | 85 => held((2, 38, 0x8004), (1, 1, 0x7006), 2).vibrato(),
        55 => struck((1, 6, 0xD3F4), (2, 0, 0xC4F5), 6).octave(-1),
        // Brass
        56 => held((1, 21, 0x7218), (1, 1, 0x9008), 6),
        57 => held((1, 23, 0x6218), (1, 1, 0x8008), 6),
        58 => held((1, 24, 0x7228), (1, 0, 0x8008), 4),
        59 => held((1, 14, 0x7218), (2, 5, 0x9008), 4),
        60 => held((1, 29, 0x6117), (1, 1, 0x7007), 5),
        61 | 63 => held((1, 19, 0x7217), (1, 1, 0x9017), 6),
        62 => held((1, 16, 0x8327), (1, 2, 0xB017), 6),
        // Reeds and pipes
        64 | 65 => held((1, 17, 0x8118), (1, 3, 0x8018), 4).waves(1, 0),
        66 | 67 => held((1, 13, 0x8118), (1, 3, 0x8018), 4).waves(1, 0),
        68 | 69 | 111 => held((1, 24, 0x9008), (2, 3, 0x8008), 2),
        70 => held((1, 21, 0x9008), (3, 3, 0x8008), 1),
        71 => held((2, 26, 0x8008), (1, 1, 0x7008), 4),
        72..=74 => held((1, 36, 0x8427), (1, 1, 0x7008), 6).vibrato(),
        75..=77 => held((2, 24, 0xA868), (1, 1, 0x7007), 7),
        78 | 79 => held((1, 63, 0xF008), (1, 1, 0x7008), 0).vibrato(),
        109 => held((1, 12, 0x9008), (2, 6, 0x8008), 3).waves(2, 0),
        // Synthesisers
        80 => held((2, 21, 0xF008), (1, 3, 0xF009), 5),
        81 | 84 | 86 => held((1, 20, 0xF008), (1, 3, 0xF009), 6),
        82 | 83 => held((2, 22, 0xC648), (1, 2, 0x9008), 6),
        88 | 100 => held((4, 24, 0xF353), (1, 2, 0xA124), 2).vibrato(),
        89 | 94 => held((1, 32, 0x5003), (1, 2, 0x4004), 4).vibrato(),
        90 => held((1, 18, 0xF324), (1, 3, 0xC115), 6),
        93 | 103 => held((5, 28, 0x4113), (1, 4, 0x5004), 4).tremolo(),
        95 | 97 | 101 => held((1, 16, 0x2233), (1, 4, 0x4004), 6),
        96 | 99 | 102 => held((3, 25, 0xF343), (1, 2, 0xE233), 3).tremolo(),
        // Percussion and effects
        113 => struck((5, 14, 0xF7F7), (2, 0, 0xF6F6), 2),
        114 => struck((2, 18, 0xA5F5), (1, 0, 0xD4F5), 2).waves(0, 1),
        115 => struck((5, 12, 0xFAFA), (2, 0, 0xF8F8), 3),
        117 | 118 => struck((1, 16, 0xF8F8), (1, 0, 0xF5F5), 6).octave(-1),
        119 => noise(0x200B, 8),
        121 => noise(0x86F8, 14),
        122 | 126 => noise(0x3004, 14),
        123 => held((1, 20, 0x77F7), (5, 6, 0x86F8), 0).vibrato().tremolo(),
        124 => held((5, 14, 0xF008), (3, 6, 0xF008), 2).tremolo(),
        125 => held((0, 0, 0xF000), (0, 6, 0x5006), 7).tremolo().octave(-2),
        _ => noise(0xF5F5, 0),
    }
}

/// With the key that it is played at.
#[rustfmt::skip]
pub fn drum(key: u8) -> (Patch, u8) {
    const SKIN: Patch = held((1, 14, 0xFAFA), (1, 0, 0xF6F6), 5);
    const HAND: Patch = held((1, 20, 0xFAFA), (1, 2, 0xF7F7), 2);
    const METAL: Patch = held((7, 12, 0xF6F6), (5, 8, 0xF6F6), 2);
    const WOOD: Patch = held((3, 18, 0xFBFB), (1, 3, 0xF9F9), 1);
    match key {
        // Bass drums, side stick, snares and clap
        35 | 36 => (held((1, 8, 0xFAFA), (1, 0, 0xF6F7), 4), key - 3),
        37 => (WOOD, 72),
        38 | 40 => (held((15, 3, 0xF7F7), (1, 0, 0xF7F7), 7).additive(), key + 15),
        39 => (noise(0xE8F8, 2), 60),
        // Toms
        41 | 43 | 45 | 47 | 48 | 50 => (SKIN, 2 * key - 44),
        // Hi-hats and cymbals
        42 | 44 => (noise(0xF9F9, 10), 84),
        46 => (noise(0xF6F6, 11), 84),
        49 | 52 | 57 => (noise(0xF4F4, 7), 80),
        55 => (noise(0xF5F5, 8), 86),
        51 | 59 => (held((13, 4, 0xF2F2), (9, 15, 0xF5F5), 6), 76),
        53 => (held((7, 12, 0xF3F3), (5, 12, 0xF5F5), 3), 74),
        // Latin percussion
        54 => (noise(0xE7F7, 11), 90),
        56 => (METAL, 48),
        60..=66 => (HAND, [69, 64, 62, 60, 55, 67, 61][usize::from(key - 60)]),
        67 | 68 => (METAL, 60 - 5 * (key - 67)),
        69 | 70 | 82 => (noise(0xA9F9, 12), 88),
        71 | 72 => (held((1, 63, 0xF000), (1, 8, 0xA6F8), 0).vibrato(), 167 - key),
        58 | 73 | 74 => (noise(0x97F7, 12), 48),
        75 => (WOOD, 96),
        76 | 77 => (WOOD, 81 - 5 * (key - 76)),
        78 | 79 => (held((1, 24, 0x88F8), (1, 4, 0x97F7), 2), 72 - 12 * (key - 78)),
        80 => (held((7, 20, 0xF7F7), (5, 14, 0xF8F8), 0), 80),
        81 | 83 | 84 => (held((7, 20, 0xF3F3), (5, 14, 0xF4F4), 0), 80),
        86 | 87 => (SKIN, 38),
        _ => (WOOD, 79),
    }
}
