//! The host's IEEE arithmetic is the oracle, with the precision control set to match.

use proptest::prelude::*;

use super::float::{Arithmetic, Float, Format};
use crate::testkit::seeded;

fn float(value: f64) -> Float {
    Float::from_ieee(value.to_bits(), Format::DOUBLE)
}

fn double(value: Float) -> f64 {
    f64::from_bits({ Arithmetic::NEAREST }.ieee(value, Format::DOUBLE))
}

fn numbers() -> impl Strategy<Value = f64> {
    (any::<i64>(), 0..64, -80..20).prop_map(|(bits, drop, exponent)| (bits >> drop) as f64 * 2_f64.powi(exponent))
}

/// Of every class, with exponents near each other and near each format's ends, and mantissas that round badly.
fn extended() -> impl Strategy<Value = Float> {
    let middles = prop::sample::select(vec![0x3FFF, 0x3FFF, 0x3FFF, 0x403D, 0, 0x7FFF, 0x3F80, 0x407F, 0x3C00, 0x43FF]);
    let distances = prop_oneof![-2..3_i16, -70..70_i16];
    let mantissas = prop_oneof![
        4 => any::<u64>().prop_map(|bits| bits | 1 << 63),
        4 => (any::<i64>(), 0..64, 0..64).prop_map(|(bits, right, left)| (bits >> right << left) as u64 | 1 << 63),
        1 => Just(0),
        1 => any::<u64>(),
    ];
    (any::<bool>(), middles, distances, mantissas).prop_map(|(negative, middle, distance, mantissa)| {
        Float::new(u16::saturating_add_signed(middle, distance).min(0x7FFF), mantissa).with_sign(negative)
    })
}

/// A short way either gives up and raises nothing, or gives the long way's result and flags.
fn assert_agree<T: PartialEq + std::fmt::Debug>(
    control: u16,
    short: impl Fn(&mut Arithmetic) -> Option<T>,
    long: impl Fn(&mut Arithmetic) -> T,
) {
    let [mut ours, mut reference] = [Arithmetic { control, raised: 0 }; 2];
    match short(&mut ours) {
        Some(result) => assert_eq!((result, ours.raised), (long(&mut reference), reference.raised)),
        None => assert_eq!(ours.raised, 0),
    }
}

proptest! {
    #![proptest_config(seeded(60_000))]

    #[test]
    fn the_short_ways_agree_with_the_long(a in extended(), b in extended(), mode in 0..16_u16) {
        let control = 0x7F | mode << 8;
        assert_agree(control, |math| math.quick_add(a, b), |math| math.add(a, b));
        assert_agree(control, |math| math.quick_add(a, a.negated()), |math| math.subtract(a, a));
        assert_agree(control, |math| math.quick_multiply(a, b), |math| math.multiply(a, b));
        assert_agree(control, |math| math.quick_divide(a, b), |math| math.divide(a, b));
        assert_agree(control, |math| math.quick_integer(a).map(Some), |math| math.integer(a));
        assert_agree(control, |_| a.quick_compare(b).map(Some), |_| a.compare(b));
        for format in [Format::SINGLE, Format::DOUBLE] {
            assert_agree(control, |math| math.quick_ieee(a, format), |math| math.ieee(a, format));
            let bits = { Arithmetic::NEAREST }.ieee(a, format);
            assert_agree(control, |_| Float::quick_from_ieee(bits, format), |_| Float::from_ieee(bits, format));
        }
        let square = u128::from(a.mantissa | 1 << 63) << (63 + mode % 2);
        prop_assert_eq!(super::ordinary::root_of(square), square.isqrt());
    }
}

#[test]
fn everyday_numbers_take_the_short_ways() {
    let (mut math, a, b) = (Arithmetic::NEAREST, float(7.5), float(-2.5));
    assert_eq!(math.quick_add(a, b), Some(float(5.0)));
    assert_eq!(math.quick_multiply(a, Float::ZERO), Some(Float::ZERO));
    assert_eq!(math.quick_divide(a, b), Some(float(-3.0)));
    assert_eq!(math.quick_integer(b), Some(-2));
    assert_eq!(math.quick_ieee(a, Format::SINGLE), Some(7.5_f32.to_bits().into()));
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn double_precision_arithmetic_is_the_hosts(a in numbers(), b in numbers()) {
        prop_assume!(b != 0.0);
        let (mut math, x, y) = (Arithmetic { control: 0x027F, raised: 0 }, float(a), float(b));
        prop_assert_eq!(double(math.add(x, y)), a + b);
        prop_assert_eq!(double(math.subtract(x, y)), a - b);
        prop_assert_eq!(double(math.multiply(x, y)), a * b);
        prop_assert_eq!(double(math.divide(x, y)), a / b);
        prop_assert_eq!(double(math.square_root(x.with_sign(false))), a.abs().sqrt());
        prop_assert_eq!(double(math.round_to_integer(x)), a.round_ties_even());
        prop_assert_eq!(x.compare(y), a.partial_cmp(&b));
        for (nearest, expected) in [(false, a % b), (true, libm::remainder(a, b))] {
            let mut rest = math.remainder(x, y, nearest);
            while rest.1.is_none() {
                rest = math.remainder(rest.0, y, nearest);
            }
            prop_assert_eq!(double(rest.0), expected);
        }
    }

    #[test]
    fn conversions_round_as_the_hosts(bits: u64, single: u32, integer: i64) {
        let (mut math, value) = (Arithmetic::NEAREST, f64::from_bits(bits));
        prop_assume!(!value.is_nan() && !f32::from_bits(single).is_nan());
        prop_assert_eq!(math.ieee(float(value), Format::DOUBLE), bits);
        let near_single = f64::from(f32::from_bits(single)) * 1.000_000_3;
        for value in [value, near_single] {
            prop_assert_eq!(math.ieee(float(value), Format::SINGLE), u64::from((value as f32).to_bits()));
        }
        prop_assert_eq!(math.integer(Float::from_integer(integer)), Some(integer));
    }
}

#[test]
fn extended_results_have_all_64_bits() {
    let mut math = Arithmetic::NEAREST;
    assert_eq!(math.divide(Float::ONE, float(3.0)), Float::new(0x3FFD, 0xAAAA_AAAA_AAAA_AAAB));
    assert_eq!(math.square_root(float(2.0)), Float::new(0x3FFF, 0xB504_F333_F9DE_6484));
    assert_eq!({ Arithmetic::TRUNCATE }.divide(Float::ONE, float(3.0)).mantissa, 0xAAAA_AAAA_AAAA_AAAA);
    assert_eq!(math.divide(Float::ZERO, Float::ZERO), Float::INDEFINITE);
    assert_eq!(math.scale(float(3.0), float(-2.7)), float(0.75));
}
