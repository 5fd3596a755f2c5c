// Ctrl-C, as a request to finish early.
#pragma once

namespace throng::command {

/// From now on Ctrl-C sets a flag. Pressing it again, over a second later, ends the process.
void catchInterrupts();

bool isInterrupted();

}  // namespace throng::command
