#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>
#include <wherry/diagnostics/error.hpp>

inline testing::AssertionResult holds(const std::string& text,
                                      std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) {
    if (text.find(part) == std::string::npos)
      return testing::AssertionFailure() << "no \"" << part << "\" in: " << text;
  }
  return testing::AssertionSuccess();
}

/// Whether `call` throws an `Exception` whose message holds every part.
template <class Exception = wherry::Error, class Call>
testing::AssertionResult throws(const Call& call, std::initializer_list<std::string> parts) {
  try {
    static_cast<void>(call());
  } catch (const Exception& error) {
    return holds(error.what(), parts);
  }
  return testing::AssertionFailure() << "nothing was thrown";
}
