// Debian's C++ library for WebAssembly has no locks. astcenc names them, but inlay gives each of its
// contexts to one thread, so these need do nothing.

namespace std {

struct mutex {
    void lock() {
    }
    void unlock() {
    }
};

template <typename Mutex> struct unique_lock {
    explicit unique_lock(Mutex &) {
    }
    void unlock() {
    }
};

struct condition_variable {
    void notify_all() {
    }
    template <typename Lock, typename Condition> void wait(Lock &, Condition) {
    }
};

} // namespace std
