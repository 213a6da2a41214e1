//! Integers of varying length, seven bits to a byte, as Thrift, Protocol Buffers and Avro all write them.

/// `None` if the bytes end first, or if the number is longer than 64 bits.
pub fn unsigned(bytes: &mut impl Iterator<Item = u8>) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = bytes.next()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// In zigzag form, where the lowest bit is the sign.
pub fn signed(bytes: &mut impl Iterator<Item = u8>) -> Option<i64> {
    let number = unsigned(bytes)?;
    Some((number >> 1) as i64 ^ -((number & 1) as i64))
}

/// [`unsigned`], taken off the front of a slice.
pub fn take_unsigned(bytes: &mut &[u8]) -> Option<u64> {
    unsigned(&mut std::iter::from_fn(|| bytes.split_off_first().copied()))
}

pub fn take_signed(bytes: &mut &[u8]) -> Option<i64> {
    signed(&mut std::iter::from_fn(|| bytes.split_off_first().copied()))
}
