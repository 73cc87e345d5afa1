//! Showing a drive's files in another folder, so that they lie where a save or a state remembers them.

use std::io;
use std::sync::Arc;

use crate::media::source::{Entry, Source, Volume, join};

/// What is in the folder `from` appears in the folder `to`. Nothing else appears.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mount {
    from: String,
    to: String,
}

impl Mount {
    /// The one by which the file that is at `now` appears at `then`.
    pub fn between(then: &str, now: &str) -> Self {
        let (mut to, mut from): (Vec<_>, Vec<_>) = (then.split('/').collect(), now.split('/').collect());
        while let (Some(one), Some(other)) = (to.last(), from.last())
            && one.eq_ignore_ascii_case(other)
        {
            to.pop();
            from.pop();
        }
        Self { from: from.join("/"), to: to.join("/") }
    }

    pub fn changes_nothing(&self) -> bool {
        self.from == self.to
    }

    /// Where a file appears, if it does.
    pub fn place_of(&self, path: &str) -> Option<String> {
        Some(join(&self.to, below(&self.from, path)?))
    }

    pub fn apply(&self, volume: Arc<dyn Volume>) -> Arc<dyn Volume> {
        Arc::new(Mounted { volume, mount: self.clone() })
    }

    /// Makes a folder the root.
    pub fn into_folder(folder: &str) -> Self {
        Self { from: folder.into(), to: String::new() }
    }
}

/// The rest of a path that is `folder` or lies in it.
fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

struct Mounted {
    volume: Arc<dyn Volume>,
    mount: Mount,
}

impl Volume for Mounted {
    fn list(&self, folder: &str) -> Vec<Entry> {
        let Mount { from, to } = &self.mount;
        if let Some(rest) = below(to, folder) {
            return self.volume.list(join(from, rest).trim_end_matches('/'));
        }
        let next = below(folder, to).and_then(|rest| rest.split('/').next());
        next.map(|name| Entry { name: name.into(), is_folder: true, size: 0 }).into_iter().collect()
    }

    fn open(&self, path: &str) -> io::Result<Arc<dyn Source>> {
        let rest = below(&self.mount.to, path).ok_or(io::ErrorKind::NotFound)?;
        self.volume.open(&join(&self.mount.from, rest))
    }
}
