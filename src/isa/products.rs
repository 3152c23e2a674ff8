//! The names that chips are sold under, from `assets/isa/products.ron`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::asset::embedded;

static PRODUCTS: LazyLock<BTreeMap<String, Vec<String>>> =
    LazyLock::new(|| embedded("isa/products.ron", include_str!("../../assets/isa/products.ron")));

pub(super) fn processor_in(product: &str) -> Option<&'static str> {
    let essence = |name: &str| {
        let name = name.to_ascii_lowercase().replace([' ', '-', '_'], "");
        ["amd", "radeon", "instinct", "ryzen"]
            .iter()
            .fold(name, |name, brand| name.replace(brand, ""))
    };
    let wanted = essence(product);
    let found = PRODUCTS.iter().find(|(_, names)| names.iter().any(|name| essence(name) == wanted));
    Some(found?.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::isa::Target;

    #[test]
    fn each_product_has_a_known_processor_however_it_is_written() {
        let processor = |name: &str| Target::parse(name).map(|target| target.processor.name);
        for (own, names) in PRODUCTS.iter() {
            assert!(names.iter().all(|name| processor(name) == Ok(own)), "{own}");
        }
        assert_eq!(processor("AMD Instinct MI300X:xnack-"), Ok("gfx942"));
        assert_eq!(processor("radeon rx7900-xtx"), Ok("gfx1100"));
        assert!(processor("Radeon").is_err());
    }
}
