add_subdirectory(state)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "^state/")
add_library(stridescope_ui STATIC ${sources})
set_target_properties(stridescope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(stridescope_ui PUBLIC stridescope_state Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
compile_by_folder(stridescope_ui)
target_precompile_headers(stridescope_ui PRIVATE
  <QApplication> <QBoxLayout> <QComboBox> <QGraphicsScene> <QLabel> <QPainter> <QWidget>
    <QAction> <QDialog> <QMainWindow> <QPushButton> <QTimer>
  <fmt/format.h> <filesystem> <set>)

# The manual that Help opens.
file(GLOB_RECURSE manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/docs/*.png)
qt_add_resources(stridescope_ui manual PREFIX / BASE ${PROJECT_SOURCE_DIR} FILES ${manual})
