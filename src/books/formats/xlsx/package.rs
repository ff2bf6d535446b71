//! The zip archive around a workbook. What it says of its own sizes is not trusted.

use std::io::{BufReader, Read};

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

use crate::books::formats::limits::{MOST_UNZIPPED_BYTES, damaged, exceeded};
use crate::books::formats::xml::{self, Node};
use crate::kernel::prelude::*;

const MOST_PARTS: usize = 2000;

pub struct Package<'a> {
    archive: ZipSliceArchive<&'a [u8]>,
    /// How many more bytes may be unzipped.
    room: u64,
}

fn too_large() -> Error {
    exceeded(format_args!("{} MB when unzipped", MOST_UNZIPPED_BYTES >> 20))
}

fn broken(_: rawzip::Error) -> Error {
    damaged("its zip archive cannot be opened")
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let archive = ZipArchive::from_slice(bytes).map_err(broken)?;
        let mut declared = 0_u64;
        for (index, part) in archive.entries().enumerate() {
            declared = declared.saturating_add(part.map_err(broken)?.uncompressed_size_hint());
            if declared > MOST_UNZIPPED_BYTES {
                return Err(too_large());
            }
            if index == MOST_PARTS {
                return Err(exceeded(format_args!("{MOST_PARTS} parts")));
            }
        }
        Ok(Self { archive, room: MOST_UNZIPPED_BYTES })
    }

    fn find(&self, name: &str) -> Option<ZipFileHeaderRecord<'_>> {
        let plain = |byte: &u8| if *byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
        let mut parts = self.archive.entries().map_while(Result::ok);
        parts.find(|it| it.file_path().as_ref().iter().map(plain).eq(name.as_bytes().iter().map(plain)))
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn walk(&mut self, name: &str, visit: &mut dyn FnMut(&str, Node) -> Result<()>) -> Result<()> {
        let part = self.find(name).ok_or_else(|| damaged(format_args!("{} is missing", excerpt(name))))?;
        let entry = self.archive.get_entry(part.wayfinder()).map_err(broken)?;
        let unzipped: Box<dyn Read> = match part.compression_method() {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.data())),
            _ => return Err(damaged("it is compressed in a way that workbooks are not")),
        };
        let mut source = BufReader::new(entry.verifying_reader(unzipped).take(self.room + 1));
        let outcome = xml::walk(&mut source, visit);
        let left = source.into_inner().limit();
        self.room = left.checked_sub(1).ok_or_else(too_large)?;
        outcome
    }
}
