//! What the session may do with the files of a running machine.

/// A drive that is the game's folder or archive, with the guest's changes laid over it. Paths have `/` between names.
pub trait HardDisk {
    /// The path and the contents of each `wanted` file that the guest has made or changed.
    fn written(&mut self, wanted: &dyn Fn(&str) -> bool) -> Vec<(String, Vec<u8>)>;

    /// Makes or replaces a file, and the folders above it. Returns whether that could be done.
    fn put(&mut self, path: &str, bytes: &[u8]) -> bool;

    fn remove(&mut self, path: &str);

    fn rename(&mut self, from: &str, to: &str);

    /// The folder that is all there is in the root, if that is so.
    fn only_folder(&mut self) -> Option<String>;

    /// Drops the guest's writes to each file that has since changed on the host, and returns their paths.
    fn renew_changed(&mut self) -> Vec<String>;
}
