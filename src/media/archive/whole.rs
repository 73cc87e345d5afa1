//! The formats in which a member cannot be found without unpacking those before it. They are unpacked whole.

use std::io::BufReader;
use std::sync::Arc;

use delharc::LhaDecodeReader;
use sevenz_rust2::{ArchiveReader, Password};

use super::{Budget, Content, Listing, corrupt};
use crate::media::Refusal;
use crate::media::source::{Reader, Source};

/// In KiB, for the decoder's dictionary.
const DECODER_MEMORY: usize = 512 << 10;

fn stream(source: &Arc<dyn Source>) -> BufReader<Reader> {
    BufReader::with_capacity(64 << 10, Reader::new(source.clone()))
}

pub fn list_7z(source: &Arc<dyn Source>, budget: &mut Budget) -> Result<Listing, Refusal> {
    let mut reader =
        ArchiveReader::new_with_memory_limit(stream(source), Password::empty(), DECODER_MEMORY).map_err(corrupt)?;
    reader.set_thread_count(1);
    reader.archive().files.iter().try_for_each(|file| budget.admit(file.size))?;
    budget.check_room(budget.unpacked)?;
    let mut listing = Listing::new();
    let read = reader.for_each_entries(|file, bytes| {
        let content = if file.is_directory { Ok(Content::Folder) } else { budget.unpack(bytes, file.size) };
        listing.push((file.name.clone(), content.unwrap_or_else(|refusal| Content::Unreadable(refusal.cause))));
        Ok(true)
    });
    listing.extend(read.err().map(|error| ("a part".into(), Content::Unreadable(error.to_string()))));
    Ok(listing)
}

/// Its one member has no name.
pub fn list_gzip(source: &Arc<dyn Source>, budget: &mut Budget) -> Result<Listing, Refusal> {
    let mut size = [0; 4];
    source.read_at(source.size().saturating_sub(4), &mut size).map_err(corrupt)?;
    let size = u32::from_le_bytes(size).into();
    budget.admit(size).map_err(|bomb| Refusal::new(format!("it is cut short, or {}", bomb.cause), bomb.remedy))?;
    Ok(vec![(String::new(), budget.unpack(&mut flate2::bufread::GzDecoder::new(stream(source)), size)?)])
}

pub fn list_lha(source: &Arc<dyn Source>, budget: &mut Budget) -> Result<Listing, Refusal> {
    let mut reader = LhaDecodeReader::new(stream(source)).map_err(corrupt)?;
    let mut listing = Listing::new();
    loop {
        let (name, size) = (reader.header().parse_pathname_to_str(), reader.header().original_size);
        budget.admit(size)?;
        let content =
            if reader.header().is_directory() { Content::Folder } else { budget.unpack(&mut reader, size)? };
        let is_wrong = matches!(content, Content::Held(_)) && !reader.crc_is_ok();
        listing.push((name, if is_wrong { Content::Unreadable("its checksum is wrong".into()) } else { content }));
        match reader.next_file() {
            Ok(true) => {}
            Ok(false) => return Ok(listing),
            Err(error) => {
                listing.push(("the rest".into(), Content::Unreadable(error.to_string())));
                return Ok(listing);
            }
        }
    }
}
