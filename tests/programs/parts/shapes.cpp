#include "shapes.h"
#include <iomanip>
#include <iostream>
#include <stdexcept>

thread_local int calls = 40;

static struct Early {
    Early() { std::cout << "second file starts with ticket " << next_ticket() << '\n'; }
    ~Early() { std::cout << "second file ends\n"; }
} early;

struct Square final : Measured, Printed {
    explicit Square(double side) : Named("square " + std::to_string(Census<int>::add("square"))), side(side) {}
    double area() const override { return side * side; }
    void print(std::ostream &out) const override { out << name << std::setw(8) << std::fixed << std::setprecision(2) << side; }
    double side;
};

std::unique_ptr<Named> make_square(double side) {
    calls++, trail.push_back(next_ticket());
    if (side < 0) throw std::domain_error("a side of " + std::to_string(side));
    return std::make_unique<Square>(side);
}
