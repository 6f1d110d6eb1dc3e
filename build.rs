fn main() {
    // The demo embeds this folder, and `include_dir!` cannot tell cargo so.
    println!("cargo::rerun-if-changed=fixtures-repos/sick");
}
