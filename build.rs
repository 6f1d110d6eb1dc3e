fn main() {
    // The binary embeds these folders, and `include_dir!` cannot tell cargo so.
    for folder in ["fixtures-repos", "hooks", "man"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
