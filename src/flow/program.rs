//! The functions that were read from one listing.

use std::sync::Arc;

use super::Function;
use crate::ir::Listing;

/// The functions of one input, or whatever has been kept of each.
#[derive(Debug)]
pub(crate) struct Program<F = Function> {
    pub listing: Arc<Listing>,
    pub functions: Vec<F>,
}
