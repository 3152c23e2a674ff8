fn main() {
    waitscope::tmp()
}
