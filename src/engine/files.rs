//! How the engine reaches the user's files without touching a file system.

/// Reads the user's files by slices.
pub trait Files {
    /// Fills `into` from position `at` of a file.
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String>;
}

/// Files in memory, numbered by their position.
impl<B: AsRef<[u8]>> Files for Vec<B> {
    fn read(&self, file: u32, at: u64, into: &mut [u8]) -> Result<(), String> {
        let slice = || self.get(file as usize)?.as_ref().get(usize::try_from(at).ok()?..)?.get(..into.len());
        into.copy_from_slice(slice().ok_or("The file is shorter than it was said to be.")?);
        Ok(())
    }
}
