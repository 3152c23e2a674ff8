//! How many waves fit on one SIMD.

use crate::isa::Target;

/// The waves that fit when each needs this many VGPRs.
pub(crate) fn waves_by_vgprs(vgprs: u32, target: &Target) -> u32 {
    let file = target.vgpr_file();
    (file.size / vgprs.max(1).next_multiple_of(file.granule)).clamp(1, target.processor.max_waves)
}
