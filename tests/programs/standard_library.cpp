//! run: plain_pie aarch64_pie x86_64_pie
//! flags: -std=c++20 -g
//! raw: no
//! module: parts/shapes.cpp
//! link: -lstdc++ -pthread
// Containers, streams, virtual bases, thread-locals and static initialisers, from two files with shared comdats.
#include "parts/shapes.h"
#include <algorithm>
#include <coroutine>
#include <functional>
#include <iostream>
#include <numeric>
#include <sstream>
#include <thread>
#include <unordered_map>
#include <variant>

static const std::string greeting = "first file starts with ticket " + std::to_string(next_ticket());

struct Counter {
    struct promise_type {
        int value;
        Counter get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
        std::suspend_always initial_suspend() { return {}; }
        std::suspend_always final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(int next) { return value = next, std::suspend_always{}; }
        void return_void() {}
        void unhandled_exception() { value = -1; }
    };
    std::coroutine_handle<promise_type> handle;
};

static Counter squares(std::vector<int> numbers) {
    for (size_t index = 0;; index++) co_yield numbers.at(index) * numbers[index];
}

static void containers() {
    std::istringstream text("the quick fox and the lazy dog and the end 12 3.5");
    std::unordered_map<std::string, int> counts;
    for (std::string word; text >> word;) counts[word]++;
    std::vector<std::pair<std::string, int>> sorted(counts.begin(), counts.end());
    std::sort(sorted.begin(), sorted.end(), [](auto &a, auto &b) { return std::tie(b.second, a.first) < std::tie(a.second, b.first); });
    for (auto &[word, count] : sorted) std::cout << word << '=' << count << ' ';
    std::function<long long(long long, int)> step = [scale = sorted.size()](long long sum, int x) { return sum * scale + x; };
    std::cout << std::hex << std::accumulate(trail.begin(), trail.end(), 1LL << 40, step) << std::dec << '\n';
    for (std::variant<int, std::string> either : {std::variant<int, std::string>(4), {"four"}})
        std::visit([](auto &value) { std::cout << value << '\n'; }, either);
}

static void shapes() {
    for (double side : {1.5, -2.0, 3.0}) try {
        std::shared_ptr<Named> shape = make_square(side);
        auto &printed = dynamic_cast<Printed &>(*shape);
        auto print = &Printed::print;
        (printed.*print)(std::cout);
        std::cout << " has area " << dynamic_cast<Measured *>(&printed)->area() << '\n';
        std::cout << dynamic_cast<Printed &>(*std::make_unique<Named>("bare")).name;
    } catch (const std::exception &error) {
        std::cout << "refused: " << error.what() << '\n';
    }
    std::cout << calls << " calls, trail of " << trail.size() << ", census " << Census<int>::add("square") << '\n';
}

int main() {
    std::cout << greeting << '\n';
    shapes();
    std::thread(shapes).join();
    containers();
    auto counter = squares({3, 4, 5}).handle;
    while (!counter.done()) counter.resume(), std::cout << counter.promise().value << ' ';
    counter.destroy();
    std::cout << next_ticket() << std::endl;
}
