//! Every view at both sizes. `INSTA_UPDATE=always cargo test screens` takes new snapshots.

use super::{Driver, LARGE, SMALL, snapshot};

/// A snapshot's name, its file, and the keys that lead to the view.
const VIEWS: &[(&str, &str, &str)] = &[
    ("opening", "dot", ""),
    ("wait", "dot", "wwr"),
    ("loop_header", "dot", "b"),
    ("registers", "dot", "ww3"),
    ("blocks", "dot", "ww4"),
    ("timeline", "dot", "wwr6"),
    ("join", "dot", "bbb7"),
    ("source", "dot", "ww8"),
    ("rounds", "dot", ":strip<Enter>/global<Enter>ddxrw"),
    ("deleted_wait", "dot", "wwdf"),
    ("list", "dot", "L"),
    ("functions", "dot", "o"),
    ("policies", "dot", "p"),
    ("marks", "dot", "w*wMwhy not 2?<Enter>'"),
    ("command", "dot", ":s"),
    ("search", "dot", "/load"),
    ("help", "dot", "?"),
    ("ascii", "dot", "ww:ascii<Enter>"),
    ("hazard", "matrix", "ww"),
    ("many_registers", "matrix", "w3"),
    ("costs", "dot", "9"),
    ("advice", "dot", "a"),
    ("comparison", "dot", "P"),
    ("occupancy", "dot", "O"),
    ("in_flight", "dot", "wwdfI"),
    ("glossary", "dot", "wwV"),
    ("help_search", "dot", "?/undo"),
];

#[test]
fn every_view_at_both_sizes() {
    for (name, file, keys) in VIEWS {
        for size in [SMALL, LARGE] {
            let screen =
                Driver::open(format!("tests/debugger/{file}.s"), size).press(keys).screen();
            snapshot(name, size, &screen);
        }
    }
}

#[test]
fn no_size_is_too_small_or_too_odd() {
    for (_, file, keys) in VIEWS {
        let mut driver = Driver::open(format!("tests/debugger/{file}.s"), SMALL);
        driver.press(keys);
        for width in [0, 1, 39, 40, 71, 72, 110, 160] {
            [0, 1, 9, 10, 15, 16, 33].into_iter().for_each(|height| driver.resize((width, height)));
        }
        driver.resize((39, 24));
        driver.shows("needs 40x10");
    }
}

#[test]
fn every_glyph_has_an_ascii_twin() {
    for (name, file, keys) in VIEWS {
        let mut driver = Driver::open(format!("tests/debugger/{file}.s"), LARGE);
        let questions = driver.press(keys).screen().matches('?').count();
        driver.app.context.look.ascii = true;
        driver.draw();
        assert!(driver.screen().is_ascii());
        assert_eq!(driver.screen().matches('?').count(), questions, "{name}:\n{}", driver.screen());
    }
}
