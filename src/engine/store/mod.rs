//! From files to numbered records.
//!
//! The `Catalog` lists the sources. The `Cutter` cuts them into extents: runs of about 32 KiB that read on
//! their own. `measure` reads each extent once for the few facts that the `Index` keeps about a record. From
//! then on a `Loader` reads a record by reading its extent again.

mod bits;
mod catalog;
mod copies;
mod cutter;
mod extent;
mod headings;
mod index;
mod kept;
mod lanes;
mod loader;
mod log_state;
mod marks;
mod measure;
mod remarks;
mod source;

pub use bits::Bits;
pub use catalog::Catalog;
pub use cutter::Cutter;
pub use extent::Origin;
pub use index::{Block, Index};
pub use loader::Loader;
pub use marks::Shown;
pub use measure::{Fact, measure};
pub use source::FILE_FORMS;
