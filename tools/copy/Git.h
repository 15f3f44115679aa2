#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace Copy {

struct Reply {
  int exit_code;
  std::string output;
  std::string errors;
};

// Runs a program from the PATH, to its end.
Reply Ask(const std::filesystem::path& folder, const std::vector<std::string>& arguments);

// Gives git's output, or throws std::runtime_error with its complaint.
std::string Git(const std::filesystem::path& checkout, std::vector<std::string> arguments);

// Git as a plain tool for files: it sees no repository and none of the user's settings.
Reply PlainGit(const std::filesystem::path& folder, std::vector<std::string> arguments);

// Leaves out empty pieces.
std::vector<std::string> Split(const std::string& text, char separator);

}  // namespace Copy
