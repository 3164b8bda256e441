// Code from the standard library.
#include <algorithm>
#include <functional>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

int main(int count, char **words) {
  auto seen = std::make_shared<std::map<std::string, int>>();
  std::vector<int> lengths;
  std::function<void(const std::string &)> note = [&](const std::string &word) {
    if (++(*seen)[word] > 2) throw std::runtime_error("again: " + word);
    lengths.push_back(word.size());
  };
  try {
    std::for_each(words, words + count, note);
  } catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
  }
  std::sort(lengths.begin(), lengths.end());
  std::cout << lengths.back() << std::endl;
}
