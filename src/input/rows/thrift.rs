//! Walks Thrift's compact encoding, in which Parquet writes its footer, and keeps nothing that it passes over.
//!
//! The `parquet` crate is not used for data files. With all statistics skipped, it takes 2.7 ms for a footer of 2,000
//! columns in four row groups, and this takes 1.3 ms. It also judges footers otherwise than Spark does: it refuses a
//! writer's metadata that is not UTF-8, takes a column that lacks its path, and drops the compressed size by which Spark
//! places a row group. And a deeply nested schema overflows its stack.
//!
//! Every method gives `None` for bytes that are not valid.

const MAX_DEPTH: u32 = 64;

/// A type's code in the encoding.
type TypeCode = u8;

const TRUE: TypeCode = 1;
const FALSE: TypeCode = 2;
const BYTE: TypeCode = 3;
const I16: TypeCode = 4;
pub const I32: TypeCode = 5;
pub const I64: TypeCode = 6;
const DOUBLE: TypeCode = 7;
pub const BINARY: TypeCode = 8;
pub const LIST: TypeCode = 9;
const SET: TypeCode = 10;
const MAP: TypeCode = 11;
pub const STRUCT: TypeCode = 12;

#[derive(Clone, Copy)]
pub struct Field {
    pub id: i64,
    pub type_code: TypeCode,
}

pub struct Thrift<'a> {
    bytes: &'a [u8],
    depth: u32,
}

impl<'a> Thrift<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, depth: 0 }
    }

    /// Calls `on_field` for each field of the struct that comes next. It must read the field's value, or skip it.
    /// The struct is not valid without each of the `required` ids, which are below 64.
    pub fn read_struct(
        &mut self,
        required: &[u8],
        mut on_field: impl FnMut(&mut Self, Field) -> Option<()>,
    ) -> Option<()> {
        let mut id = 0_i64;
        let mut missing = required.iter().fold(0_u64, |bits, id| bits | 1 << id);
        loop {
            let header = self.byte()?;
            if header == 0 {
                return (missing == 0).then_some(());
            }
            // The high half is the step from the last field's id, or 0 if the id follows in full.
            id = match header >> 4 {
                0 => self.integer()?,
                step => id.checked_add(step.into())?,
            };
            if (0..64).contains(&id) {
                missing &= !(1 << id);
            }
            let type_code = header & 0xf;
            on_field(self, Field { id, type_code })?;
        }
    }

    /// Calls `on_element` for each struct of the list that comes next.
    pub fn read_structs(
        &mut self,
        mut on_element: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        let (count, _) = self.list_header()?;
        for _ in 0..count {
            on_element(self)?;
        }
        Some(())
    }

    /// In zigzag form, where the lowest bit is the sign.
    pub fn integer(&mut self) -> Option<i64> {
        let number = self.unsigned()?;
        Some((number >> 1) as i64 ^ -((number & 1) as i64))
    }

    /// Seven bits to a byte, the lowest first.
    fn unsigned(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    pub fn binary(&mut self) -> Option<&'a [u8]> {
        let length = usize::try_from(self.unsigned()?).ok()?;
        self.bytes.split_off(..length)
    }

    pub fn skip(&mut self, field: Field) -> Option<()> {
        // A field that is true or false has its value in its type.
        if matches!(field.type_code, TRUE | FALSE) {
            return Some(());
        }
        self.skip_value(field.type_code)
    }

    fn skip_value(&mut self, type_code: TypeCode) -> Option<()> {
        let length = match type_code {
            TRUE | FALSE | BYTE => 1,
            DOUBLE => 8,
            BINARY => self.unsigned()?,
            I16 | I32 | I64 => {
                self.integer()?;
                0
            }
            _ => return self.skip_nested(type_code),
        };
        self.bytes = self.bytes.get(usize::try_from(length).ok()?..)?;
        Some(())
    }

    /// Every element takes at least a byte, so a false count ends with the bytes.
    fn skip_nested(&mut self, type_code: TypeCode) -> Option<()> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        match type_code {
            STRUCT => self.read_struct(&[], Self::skip)?,
            LIST | SET => {
                let (count, element_type) = self.list_header()?;
                for _ in 0..count {
                    self.skip_value(element_type)?;
                }
            }
            MAP => {
                let count = self.unsigned()?;
                let types = if count == 0 { 0 } else { self.byte()? };
                for _ in 0..count {
                    self.skip_value(types >> 4)?;
                    self.skip_value(types & 0xf)?;
                }
            }
            _ => return None,
        }
        self.depth -= 1;
        Some(())
    }

    /// The number of elements, and their type.
    fn list_header(&mut self) -> Option<(u64, TypeCode)> {
        let header = self.byte()?;
        let count = match header >> 4 {
            15 => self.unsigned()?,
            short_count => short_count.into(),
        };
        Some((count, header & 0xf))
    }

    fn byte(&mut self) -> Option<u8> {
        self.bytes.split_off_first().copied()
    }
}
