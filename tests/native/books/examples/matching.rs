use crate::books::shop::*;
use crate::support::*;

pub fn furnish(_shop: &Shop, _ids: &mut Value, _mark: &str) {}

pub fn example(_tool: &str, _ids: &Value) -> Option<Value> {
    None
}
