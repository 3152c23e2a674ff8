//! What stands for signals on a system that has none.

pub fn listen(_restore: fn(), _continued: fn()) -> std::io::Result<()> {
    Ok(())
}

pub fn suspend(_restore: fn()) -> std::io::Result<()> {
    Ok(())
}

pub fn hang_up() {}

pub fn is_in_foreground() -> bool {
    true
}
