//! File access through the frontend, which on some systems can reach files that we cannot.

use std::ffi::{CString, c_int};
use std::io;
use std::path::{Path, PathBuf};
use std::ptr::{self, NonNull};
use std::sync::{Arc, Mutex, PoisonError};

use libretro_rs::sys::*;

use super::frontend::Frontend;
use crate::media::source::Source;
use crate::session::{Files, NativeFiles, Stat};

/// The first version with folders.
const VERSION: u32 = 3;

pub fn files(frontend: &Frontend) -> Arc<dyn Files> {
    let asked = retro_vfs_interface_info { required_interface_version: VERSION, iface: ptr::null_mut() };
    // SAFETY: The command fills in a pointer to a table of functions, or null. The table is copied at once.
    match unsafe { frontend.ask(RETRO_ENVIRONMENT_GET_VFS_INTERFACE, asked).and_then(|given| given.iface.as_ref()) } {
        Some(&interface) => Arc::new(Vfs(interface)),
        None => Arc::new(NativeFiles),
    }
}

/// Calls one of the interface's functions, or returns an error if the frontend left it out.
macro_rules! call {
    ($vfs:expr, $function:ident($($argument:expr),*)) => {{
        let function = $vfs.0.$function.ok_or(io::ErrorKind::Unsupported)?;
        // SAFETY: Each use passes C strings and buffers that outlive the call, and handles that are still open.
        unsafe { function($($argument),*) }
    }};
}

#[derive(Clone, Copy)]
struct Vfs(retro_vfs_interface);

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_encoded_bytes())?)
}

/// The interface gives no reasons, but frontends leave the C library's behind.
fn check(succeeded: bool) -> io::Result<()> {
    if succeeded { Ok(()) } else { Err(io::Error::last_os_error()) }
}

impl Vfs {
    fn handle(&self, path: &Path, mode: u32) -> io::Result<Handle> {
        let path = c_path(path)?;
        let file = call!(self, open(path.as_ptr(), mode, RETRO_VFS_FILE_ACCESS_HINT_NONE));
        Ok(Handle { vfs: *self, file: NonNull::new(file).ok_or_else(io::Error::last_os_error)? })
    }

    fn try_stat(&self, path: &Path) -> io::Result<Stat> {
        let (name, mut size) = (c_path(path)?, 0);
        let flags = call!(self, stat(name.as_ptr(), &raw mut size)) as u32;
        check(flags & RETRO_VFS_STAT_IS_VALID != 0)?;
        Ok(Stat { is_folder: flags & RETRO_VFS_STAT_IS_DIRECTORY != 0, size: (size as u32).into() })
    }

    fn try_list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let (name, mut paths) = (c_path(folder)?, Vec::new());
        let listing = call!(self, opendir(name.as_ptr(), true));
        check(!listing.is_null())?;
        while call!(self, readdir(listing)) {
            let name = call!(self, dirent_get_name(listing));
            // SAFETY: The name is null or a C string, valid until the next `readdir`.
            let name = unsafe { super::path_from(name) }.filter(|name| name.file_name().is_some());
            paths.extend(name.map(|name| folder.join(name)));
        }
        call!(self, closedir(listing));
        Ok(paths)
    }
}

impl Files for Vfs {
    fn open(&self, path: &Path) -> io::Result<Arc<dyn Source>> {
        NativeFiles::check_plain(path)?;
        self.stat(path).ok_or(io::ErrorKind::NotFound)?;
        let handle = self.handle(path, RETRO_VFS_FILE_ACCESS_READ)?;
        let size = call!(self, size(handle.file.as_ptr())).try_into().map_err(io::Error::other)?;
        Ok(Arc::new(OpenFile { handle: Mutex::new(handle), size }))
    }

    fn stat(&self, path: &Path) -> Option<Stat> {
        self.try_stat(path).ok()
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.try_list(folder).unwrap_or_default()
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let handle = self.handle(path, RETRO_VFS_FILE_ACCESS_WRITE)?;
        let file = handle.file.as_ptr();
        check(call!(self, write(file, bytes.as_ptr().cast(), bytes.len() as u64)) == bytes.len() as i64)?;
        check(call!(self, flush(file)) == 0)?;
        drop(handle);
        // The interface cannot wait for the disk. Where the host knows the path, it can.
        std::fs::OpenOptions::new().write(true).open(path).map_or(Ok(()), |file| file.sync_all())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let (from, to) = (c_path(from)?, c_path(to)?);
        check(call!(self, rename(from.as_ptr(), to.as_ptr())) == 0)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        let path = c_path(path)?;
        check(call!(self, remove(path.as_ptr())) == 0)
    }

    fn create_folder(&self, path: &Path) -> io::Result<()> {
        if self.is_folder(path) {
            return Ok(());
        }
        path.parent()
            .filter(|parent| parent.file_name().is_some())
            .map_or(Ok(()), |parent| self.create_folder(parent))?;
        let path = c_path(path)?;
        check(call!(self, mkdir(path.as_ptr())) == 0)
    }
}

struct Handle {
    vfs: Vfs,
    file: NonNull<retro_vfs_file_handle>,
}

// SAFETY: A handle is a C stream, which any one thread at a time may use.
unsafe impl Send for Handle {}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Some(close) = self.vfs.0.close {
            // SAFETY: The handle is open, and nothing uses it after this.
            unsafe { close(self.file.as_ptr()) };
        }
    }
}

struct OpenFile {
    handle: Mutex<Handle>,
    size: u64,
}

impl Source for OpenFile {
    fn size(&self) -> u64 {
        self.size
    }

    fn read_at(&self, offset: u64, mut out: &mut [u8]) -> io::Result<()> {
        let handle = self.handle.lock().unwrap_or_else(PoisonError::into_inner);
        let file = handle.file.as_ptr();
        check(call!(handle.vfs, seek(file, offset as i64, RETRO_VFS_SEEK_POSITION_START as c_int)) >= 0)?;
        while !out.is_empty() {
            let count = call!(handle.vfs, read(file, out.as_mut_ptr().cast(), out.len() as u64));
            out = out.get_mut(count as usize..).filter(|_| count > 0).ok_or(io::ErrorKind::UnexpectedEof)?;
        }
        Ok(())
    }
}
