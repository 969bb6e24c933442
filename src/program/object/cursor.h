#pragma once

#include "base/cursor.h"
