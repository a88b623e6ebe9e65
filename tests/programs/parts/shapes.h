// What two files both define, and the linker keeps once.
#include <iosfwd>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Named {
    explicit Named(std::string name) : name(std::move(name)) {}
    virtual ~Named() = default;
    std::string name;
};
struct Measured : virtual Named { Measured() : Named("") {} virtual double area() const = 0; };
struct Printed : virtual Named { Printed() : Named("") {} virtual void print(std::ostream &out) const = 0; };

inline int next_ticket() {
    static int ticket = 100;
    return ticket++;
}

template <class T> struct Census {
    static inline std::map<std::string, T> counts;
    static T add(const std::string &name) { return ++counts[name]; }
};

inline thread_local std::vector<int> trail{1, 2};
extern thread_local int calls;

std::unique_ptr<Named> make_square(double side);
