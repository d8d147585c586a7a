use subtexel::Method;

use crate::Desk;

#[test]
fn every_method_gets_a_row() {
    let table = Desk::empty().succeed(&["bench", "--size", "64x36"]);
    assert!(
        table.contains("32x18 to 64x36") && !table.contains("failed"),
        "{table}"
    );
    for name in Method::ALL
        .map(Method::name)
        .into_iter()
        .chain(["bilinear"])
    {
        assert!(table.lines().any(|line| line.starts_with(name)), "{table}");
    }
}
