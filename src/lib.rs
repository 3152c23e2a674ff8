//! A debugger for AMD GPU wait states.

mod analysis;
mod emit;
mod isa;
mod load;
mod program;
mod timeline;
mod tui;
pub fn tmp() {
    let a: Vec<String> = std::env::args().collect();
    let get = |k: &str| a.iter().position(|x| x == k).map(|i| a[i + 1].clone());
    let o = load::Options {
        target: get("--target"),
        wave: get("--wave").map(|_| isa::WaveSize::Wave64),
        ..Default::default()
    };
    let l = load::from_bytes("", &std::fs::read(&a[2]).unwrap(), &o).unwrap();
    for p in &l.problems {
        eprintln!("{p}");
    }
    let d: Vec<_> = l
        .program
        .functions
        .iter()
        .map(|f| {
            let mut d = analysis::Draft::new(f);
            if get("--passes").unwrap() == "hazards" {
                analysis::hazards::insert(&mut d, analysis::hazards::Asker::Llvm.into());
                return d;
            }
            analysis::waits::insert(
                &mut d,
                analysis::Settings { policy: analysis::Policy::Llvm22, ..Default::default() },
                analysis::waits::Mode::Compile,
                None,
            );
            d
        })
        .collect();
    print!("{}", String::from_utf8_lossy(&emit::rewrite(&l.program.listing, &d).unwrap()));
}
