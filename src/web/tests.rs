use itertools::Itertools;
use serde_json::{Value, json};

use super::Page;

fn ask(page: &mut Page, mut request: Value, file: &str) -> Value {
    (request["now"], request["size"], request["is_light"]) =
        (json!(0), json!([100, 30]), json!(false));
    serde_json::from_slice(&page.serve(format!("{request}\n{file}").as_bytes()).unwrap()).unwrap()
}

fn screen(reply: &Value) -> String {
    let runs = reply["rows"].as_array().unwrap().iter().flat_map(|row| row.as_array().unwrap());
    runs.map(|run| run["text"].as_str().unwrap()).join("")
}

fn press(page: &mut Page, keys: &str) -> Value {
    keys.split(' ').map(|key| ask(page, json!({"action": "key", "key": key}), "")).last().unwrap()
}

#[test]
fn a_link_leads_to_the_same_place_and_a_bad_file_changes_nothing() {
    let page = &mut Page::default();
    ask(page, json!({"action": "open", "name": "k.s"}), include_str!("../../samples/too_weak.s"));
    let link = press(page, "w : l i n k Enter")["effects"][0]["text"].as_str().unwrap().to_owned();

    let other = &mut Page::default();
    let opened = ask(other, json!({"action": "unpack", "parcel": link[1..]}), "");
    assert!(screen(&opened).contains("line 5 · too-weak"), "{}", screen(&opened));
    let refused = ask(
        other,
        json!({"action": "open", "name": "bad.s"}),
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx900\"\nv_mov_b32 v0\n",
    );
    assert!(refused["error"].as_str().unwrap().starts_with("bad.s:2:"), "{}", refused["error"]);
    assert_eq!(screen(&refused), screen(&opened));
}
