//! Keeps JSON that never ends from filling the memory.
//!
//! The parser may read only so many bytes. Each new element of an array that grows with the files renews that
//! allowance, and nothing else does. So no string, array or object, known or not, can go on for long.

use std::cell::Cell;
use std::fmt;
use std::io::{self, Read};
use std::marker::PhantomData;

use anyhow::Result;
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};

use crate::input::listings::format::MAX_VALUE_BYTES;
use crate::spark::files::MAX_ENTRIES;

/// For what a buffer reads ahead, and for the short fields beside a long one.
const SPARE_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Allowance {
    /// Below 0 after [`Self::grant`].
    bytes_read: Cell<i64>,
}

impl Allowance {
    pub fn renew(&self) {
        self.bytes_read.set(0);
    }

    /// For one value that grows with the files, and is read whole.
    pub fn grant(&self, bytes: u64) {
        self.bytes_read.set(-(bytes as i64));
    }
}

pub struct BoundedReader<'a, R> {
    pub reader: R,
    pub allowance: &'a Allowance,
}

impl<R: Read> Read for BoundedReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes_read = &self.allowance.bytes_read;
        if bytes_read.get() > (MAX_VALUE_BYTES + SPARE_BYTES) as i64 {
            let message =
                "a value takes more than 8 MiB, or a table more than 4 GiB, which is the limit";
            return Err(io::Error::other(message));
        }
        let length = self.reader.read(buffer)?;
        bytes_read.set(bytes_read.get() + length as i64);
        Ok(length)
    }
}

/// Hands each element of an array to a function.
pub struct EachElement<T, F> {
    take: F,
    element: PhantomData<T>,
}

impl<T, F: FnMut(T) -> Result<()>> EachElement<T, F> {
    pub fn new(take: F) -> Self {
        Self {
            take,
            element: PhantomData,
        }
    }
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<()>> DeserializeSeed<'de>
    for EachElement<T, F>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<()>> Visitor<'de> for EachElement<T, F> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of entries")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut elements: A) -> Result<(), A::Error> {
        for _ in 0..=MAX_ENTRIES {
            let Some(element) = elements.next_element()? else {
                return Ok(());
            };
            (self.take)(element).map_err(de::Error::custom)?;
        }
        let message = "an array has more than 20,000,000 elements, or a table more than 4 GiB, which is the limit";
        Err(de::Error::custom(message))
    }
}
