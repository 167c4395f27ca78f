//! Compressed files and archives, which open as what they hold.

pub mod compressed;
mod members;
pub mod tar;
pub mod zip;
